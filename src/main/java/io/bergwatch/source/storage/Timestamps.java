package io.bergwatch.source.storage;

import java.time.DateTimeException;
import java.time.Instant;
import java.util.Optional;

/** Times in table files. They should be epoch milliseconds, but some writers use other units. */
public final class Timestamps {
  private static final long CENTURY_START = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();
  private static final long CENTURY_END = Instant.parse("2100-01-01T00:00:00Z").toEpochMilli();

  /** The last year that all our date formats can handle. */
  private static final long MAX_MILLIS = Instant.parse("9000-01-01T00:00:00Z").toEpochMilli();

  /** Takes the unit that puts the time in this century, or else milliseconds. */
  public static Instant of(long value) {
    long clamped = value < 0 ? MAX_MILLIS : Math.min(value, MAX_MILLIS);
    for (long millis : new long[] {value, value / 1_000, value / 1_000_000, clamped * 1_000}) {
      if (millis >= CENTURY_START && millis < CENTURY_END) {
        return Instant.ofEpochMilli(millis);
      }
    }
    return Instant.ofEpochMilli(clamped);
  }

  /** False for what {@link #of} makes of a value that is negative, or too large in every unit. */
  public static boolean isPlausible(Instant time) {
    return time.toEpochMilli() < CENTURY_END;
  }

  /** A number or RFC 3339; empty for any other text, and before 1970. */
  public static Optional<Instant> parse(String text) {
    try {
      long value =
          text.matches("\\d{1,19}") ? Long.parseLong(text) : Instant.parse(text).toEpochMilli();
      return value < 0 ? Optional.empty() : Optional.of(of(value));
    } catch (DateTimeException | ArithmeticException | NumberFormatException e) {
      return Optional.empty();
    }
  }
}
