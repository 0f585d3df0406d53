package io.bergwatch.support;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import org.jspecify.annotations.Nullable;

/** The HTTP header {@code Retry-After}, which holds a number of seconds or a date. */
public final class RetryAfter {
  /** The requested wait, up to the maximum. Zero if the header is absent or invalid. */
  public static Duration parse(@Nullable String header, Instant now, Duration max) {
    if (header == null) {
      return Duration.ZERO;
    }
    try {
      long millis =
          header.matches("\\d{1,15}")
              ? Long.parseLong(header) * 1000
              : DateTimeFormatter.RFC_1123_DATE_TIME.parse(header, Instant::from).toEpochMilli()
                  - now.toEpochMilli();
      return Duration.ofMillis(Math.max(0, Math.min(millis, max.toMillis())));
    } catch (DateTimeException e) {
      return Duration.ZERO;
    }
  }
}
