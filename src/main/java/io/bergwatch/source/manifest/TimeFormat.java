package io.bergwatch.source.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.manifest.EpochUnit;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the values of a time column into epoch milliseconds. */
final class TimeFormat {
  /** The value is a time from {@code from} to {@code to}. They differ for a string that was cut. */
  record Range(long from, long to) {
    static Range at(long millis) {
      long shown = Math.max(MIN_MILLIS, Math.min(MAX_MILLIS, millis));
      return new Range(shown, shown);
    }
  }

  private static final long MIN_MILLIS = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
  private static final long MAX_MILLIS = Instant.parse("9999-12-31T23:59:59Z").toEpochMilli();
  private static final long MINUTE = Duration.ofMinutes(1).toMillis();

  /**
   * Iceberg cuts the bounds of a string to 16 characters, and raises the last of an upper bound.
   */
  private static final Pattern CUT =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:\\d)([0-9:])");

  private static final DateTimeFormatter DATE_TIME =
      new DateTimeFormatterBuilder()
          .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
          .appendPattern("[XXX][X][ 'UTC']")
          .toFormatter(Locale.ROOT);

  private static final DateTimeFormatter DATE =
      DateTimeFormatter.ofPattern("[uuuu-MM-dd][uuuuMMdd]", Locale.ROOT);

  private final String type;
  private final EpochUnit unit;
  private final ZoneId zone;

  // The files of one partition mostly follow each other.
  private long lastPartition;
  private String lastTransform = "";
  private @Nullable Range lastRange;

  /** The unit is that of a number. Dates begin in that zone. */
  TimeFormat(String type, @Nullable EpochUnit unit, ZoneId zone) {
    this.type = type;
    this.unit =
        type.startsWith("timestamp")
            ? (type.endsWith("_ns") ? EpochUnit.NS : EpochUnit.US)
            : requireNonNullElse(unit, EpochUnit.MS);
    this.zone = zone;
  }

  static boolean isNumber(String type) {
    return type.equals("int") || type.equals("long");
  }

  static boolean isDateOrTimestamp(String type) {
    return type.equals("date") || type.startsWith("timestamp");
  }

  /** A partition value, or a decoded bound. Null if it is no time. */
  @Nullable Range ofValue(Object value) {
    if (value instanceof Integer days && isDateOrTimestamp(type)) {
      return Range.at(LocalDate.ofEpochDay(days).atStartOfDay(zone).toEpochSecond() * 1_000);
    }
    if (value instanceof Integer || value instanceof Long) {
      return Range.at(unit.toMillis(((Number) value).longValue()));
    }
    return value instanceof CharSequence text ? parse(text.toString()) : null;
  }

  /** Null if there is no bound, or it is no time. Its length shows the type before any widening. */
  @Nullable Range ofBound(@Nullable ByteBuffer bound, boolean upper) {
    if (bound == null) {
      return null;
    }
    if (type.equals("string")) {
      return ofStringBound(UTF_8.decode(bound.duplicate()).toString(), upper);
    }
    ByteBuffer number = bound.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    return switch (number.remaining()) {
      case Integer.BYTES -> ofValue(number.getInt());
      case Long.BYTES -> ofValue(number.getLong());
      default -> null;
    };
  }

  private @Nullable Range ofStringBound(String text, boolean upper) {
    Matcher cut = CUT.matcher(text);
    if (!cut.matches()) {
      return parse(text);
    }
    Range tens = parse(cut.group(1) + "0");
    if (tens == null) {
      return null;
    }
    // The character after 9 is a colon, so 10:5: is ten minutes after 10:50.
    long minute = tens.from() + (cut.group(2).charAt(0) - '0') * MINUTE;
    return upper ? new Range(minute - MINUTE, minute) : new Range(minute, minute + MINUTE);
  }

  /**
   * The times in one partition of a time transform, up to its exclusive end.
   *
   * @return null for any other transform
   */
  @Nullable Range ofPartition(String transform, long number) {
    if (number != lastPartition || !transform.equals(lastTransform)) {
      lastPartition = number;
      lastTransform = transform;
      lastRange = rangeOf(transform, number);
    }
    return lastRange;
  }

  private @Nullable Range rangeOf(String transform, long number) {
    LocalDateTime epoch = LocalDate.EPOCH.atStartOfDay();
    ChronoUnit length =
        switch (transform) {
          case "hour" -> ChronoUnit.HOURS;
          case "day" -> ChronoUnit.DAYS;
          case "month" -> ChronoUnit.MONTHS;
          case "year" -> ChronoUnit.YEARS;
          default -> null;
        };
    if (length == null) {
      return null;
    }
    ZoneId begins = type.equals("date") ? zone : ZoneOffset.UTC;
    long from = epoch.plus(number, length).atZone(begins).toEpochSecond() * 1_000;
    long end = epoch.plus(number + 1, length).atZone(begins).toEpochSecond() * 1_000;
    boolean oneDate = type.equals("date") && length == ChronoUnit.DAYS;
    return new Range(Range.at(from).from(), Range.at(oneDate ? from : end).to());
  }

  /** ISO 8601, with a T or a space. A time without an offset is in UTC. */
  @Nullable Range parse(String text) {
    try {
      if (text.length() <= "2026-03-02".length()) {
        return Range.at(LocalDate.parse(text, DATE).atStartOfDay(zone).toEpochSecond() * 1_000);
      }
      TemporalAccessor time = DATE_TIME.parse(text.replaceFirst(" ", "T"));
      ZoneOffset offset = requireNonNullElse(time.query(TemporalQueries.offset()), ZoneOffset.UTC);
      return Range.at(LocalDateTime.from(time).toInstant(offset).toEpochMilli());
    } catch (DateTimeException | ArithmeticException e) {
      return null;
    }
  }
}
