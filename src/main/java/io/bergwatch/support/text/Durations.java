package io.bergwatch.support.text;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Spans of time as people type them: {@code 90m}, {@code 1h30m}, {@code 2 hours}, {@code PT2H}. */
public final class Durations {
  private static final String EXAMPLES = "as in 30s, 90m, 1h30m, 2 days or PT2H";
  private static final Duration MAX = Duration.ofDays(3650);
  private static final Pattern TERM =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?)\\h*([a-z]+)(?:,?\\h+and\\h+|,\\h+|\\h*)");
  private static final Pattern ISO_WEEKS = Pattern.compile("p(\\d+w)");

  /** Throws {@link IllegalArgumentException}, with the remedy, when the text is no duration. */
  public static Duration parse(String text) {
    String typed = text.strip();
    if (typed.matches("\\d+(\\.\\d+)?")) {
      throw new IllegalArgumentException(
          "'%1$s' has no unit: write %1$ss, %1$sm or %1$sh".formatted(typed));
    }
    if (typed.matches("\\d+\\h*M")) {
      throw invalid(typed, "could be minutes or months: write m for minutes, or a count of days");
    }
    String lower = typed.toLowerCase(Locale.ROOT);
    Matcher weeks = ISO_WEEKS.matcher(lower);
    if (weeks.matches()) {
      return sumOfTerms(weeks.group(1), typed);
    }
    return lower.startsWith("p") ? iso(typed) : sumOfTerms(lower, typed);
  }

  /** Like {@link #parse}, but refuses zero. */
  public static Duration parsePositive(String text) {
    Duration span = parse(text);
    if (span.isZero()) {
      throw invalid(text, "is zero: give at least 1ms");
    }
    return span;
  }

  /** The exact span, in a form that {@link #parse} reads: {@code 1h30m}. */
  public static String print(Duration span) {
    String text =
        term(span.toDays(), "d")
            + term(span.toHoursPart(), "h")
            + term(span.toMinutesPart(), "m")
            + term(span.toSecondsPart(), "s")
            + term(span.toMillisPart(), "ms");
    return text.isEmpty() ? "0s" : text;
  }

  private static String term(long count, String unit) {
    return count == 0 ? "" : count + unit;
  }

  private static Duration iso(String typed) {
    Duration span;
    try {
      span = Duration.parse(typed);
    } catch (DateTimeParseException e) {
      throw invalid(typed, "is not a duration of weeks or less: write it " + EXAMPLES);
    }
    if (span.isNegative()) {
      throw invalid(typed, "is negative: write it " + EXAMPLES);
    }
    if (span.compareTo(MAX) > 0) {
      throw tooLong(typed);
    }
    return span.truncatedTo(ChronoUnit.MILLIS);
  }

  private static Duration sumOfTerms(String terms, String typed) {
    Matcher term = TERM.matcher(terms);
    BigDecimal millis = BigDecimal.ZERO;
    do {
      if (!term.lookingAt()) {
        throw invalid(typed, "is not a duration: write it " + EXAMPLES);
      }
      BigDecimal unit = BigDecimal.valueOf(unit(term.group(2), typed).toMillis());
      millis = millis.add(new BigDecimal(term.group(1)).multiply(unit));
      term.region(term.end(), terms.length());
    } while (term.regionStart() < terms.length());
    if (millis.compareTo(BigDecimal.valueOf(MAX.toMillis())) > 0) {
      throw tooLong(typed);
    }
    return Duration.ofMillis(millis.longValue());
  }

  private static Duration unit(String name, String typed) {
    return switch (name) {
      case "ms", "millis", "millisecond", "milliseconds" -> Duration.ofMillis(1);
      case "s", "sec", "secs", "second", "seconds" -> Duration.ofSeconds(1);
      case "m", "min", "mins", "minute", "minutes" -> Duration.ofMinutes(1);
      case "h", "hr", "hrs", "hour", "hours" -> Duration.ofHours(1);
      case "d", "day", "days" -> Duration.ofDays(1);
      case "w", "week", "weeks" -> Duration.ofDays(7);
      default -> throw invalid(typed, "has an unknown unit: use ms, s, m, h, d or w");
    };
  }

  private static IllegalArgumentException tooLong(String typed) {
    return invalid(typed, "is too long: give at most " + print(MAX));
  }

  private static IllegalArgumentException invalid(String typed, String reason) {
    return new IllegalArgumentException("'" + typed + "' " + reason);
  }
}
