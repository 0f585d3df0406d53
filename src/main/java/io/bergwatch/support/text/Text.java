package io.bergwatch.support.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.MathContext;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** How messages spell times, spans, counts and codes. */
public final class Text {
  private static final DateTimeFormatter MINUTE =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm 'UTC'", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** {@code 2026-03-02 06:10 UTC}. */
  public static String time(Instant time) {
    return MINUTE.format(time);
  }

  /** The two largest units: {@code 45 s}, {@code 1 h 25 min}, {@code 3 d}. */
  public static String span(Duration span) {
    if (span.toDays() > 0) {
      return twoUnits(span.toDays(), "d", span.toHoursPart(), "h");
    }
    if (span.toHours() > 0) {
      return twoUnits(span.toHours(), "h", span.toMinutesPart(), "min");
    }
    if (span.toMinutes() > 0) {
      return twoUnits(span.toMinutes(), "min", span.toSecondsPart(), "s");
    }
    return span.toSeconds() > 0 || span.isZero()
        ? span.toSeconds() + " s"
        : span.toMillis() + " ms";
  }

  /** A span for a reader who is watching the clock: whole seconds, and never below zero. */
  public static String roughSpan(Duration span) {
    return span(Duration.ofSeconds(Math.max(0, span.toSeconds())));
  }

  /** The {@link #roughSpan} from one time to a later one. */
  public static String since(Instant time, Instant now) {
    return roughSpan(Duration.between(time, now));
  }

  /** With a capital letter and a full stop. */
  public static String sentence(String words) {
    if (words.isEmpty()) {
      return words;
    }
    String capital = Character.toUpperCase(words.charAt(0)) + words.substring(1);
    return capital.matches("(?s).*[.?!…]") ? capital : capital + ".";
  }

  private static String twoUnits(long large, String largeUnit, int small, String smallUnit) {
    return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
  }

  /** {@code 1 commit}, {@code 1,400 commits}. */
  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  /** The public spelling of a constant: {@code schema_drift}. */
  public static String code(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }

  /** At most {@code limit} characters, the last an ellipsis if any were cut. */
  public static String clip(String text, int limit) {
    if (text.length() <= limit) {
      return text;
    }
    int end = Character.isHighSurrogate(text.charAt(limit - 2)) ? limit - 2 : limit - 1;
    return text.substring(0, end) + "…";
  }

  /** Encodes text as a path segment or a query value of a URL. */
  public static String urlEncode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** {@code a, b, c, d, e and 12 more}. */
  public static String firstFew(List<String> items) {
    int shown = Math.min(items.size(), 5);
    return String.join(", ", items.subList(0, shown))
        + (shown == items.size() ? "" : " and " + (items.size() - shown) + " more");
  }

  /** A share from 0 to 1, with three digits, so that a small one does not read as 0%. */
  public static String percent(double share) {
    return BigDecimal.valueOf(100 * share)
            .round(new MathContext(3))
            .stripTrailingZeros()
            .toPlainString()
        + "%";
  }
}
