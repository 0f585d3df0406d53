package io.bergwatch.signal;

import java.time.Instant;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A Prometheus gauge with a sample for each table.
 *
 * @param name without the prefix {@code bergwatch_}
 * @param verdict whether it keeps its last value while the table cannot be read
 */
public record TableGauge<M>(String name, String help, boolean verdict, Value<M> value) {
  /** Gives a whole number, a truth value, a span or a time; or null for no sample. */
  @FunctionalInterface
  public interface Value<M> {
    @Nullable Object of(M measurement, boolean unhealthy, Instant now);
  }

  public static <M> TableGauge<M> verdict(String name, String help, Value<M> value) {
    return new TableGauge<>(name, help, true, value);
  }

  public static <M> TableGauge<M> measure(
      String name, String help, BiFunction<M, Instant, @Nullable Object> value) {
    return new TableGauge<>(
        name, help, false, (measured, unhealthy, now) -> value.apply(measured, now));
  }
}
