package io.bergwatch.model.manifest;

import java.util.concurrent.TimeUnit;

/** The unit of a time that is stored as a number since 1970. */
public enum EpochUnit {
  S(TimeUnit.SECONDS),
  MS(TimeUnit.MILLISECONDS),
  US(TimeUnit.MICROSECONDS),
  NS(TimeUnit.NANOSECONDS);

  private final TimeUnit unit;

  EpochUnit(TimeUnit unit) {
    this.unit = unit;
  }

  /** Saturates where the result would overflow. */
  public long toMillis(long value) {
    return unit.toMillis(value);
  }
}
