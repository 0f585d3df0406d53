package io.bergwatch.signal;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Compares times with the start of a read, and remembers the first that was still to come. */
public final class Deadlines {
  private final Instant now;
  private @Nullable Instant next;

  public Deadlines(Instant now) {
    this.now = now;
  }

  public Instant now() {
    return now;
  }

  /** Whether the read began after that time. If not, the table is evaluated again after it. */
  public boolean passed(Instant time) {
    if (!now.isAfter(time) && (next == null || time.isBefore(next))) {
      next = time;
    }
    return now.isAfter(time);
  }

  public @Nullable Instant next() {
    return next;
  }
}
