package io.bergwatch.web.page;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import io.quarkus.qute.TemplateExtension;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Formatting methods for the templates. They return plain text, which Qute escapes. */
@TemplateExtension
public final class Formats {
  private static final DateTimeFormatter SECOND =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final List<String> SIZES = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");

  /** A part of a message. Code is what was between back-quotes. */
  public record Span(String text, boolean code) {}

  static String iso(Instant time) {
    return Json.time(time);
  }

  static String utc(Instant time) {
    return SECOND.format(time);
  }

  static String minute(Instant time) {
    return Text.time(time);
  }

  static String clock(Instant time) {
    return DateTimeFormatter.ofPattern("HH:mm:ss 'UTC'", Locale.ROOT)
        .format(time.atOffset(ZoneOffset.UTC));
  }

  static String grouped(Number count) {
    return String.format(Locale.ROOT, "%,d", count.longValue());
  }

  static String count(Number count, String noun) {
    return Text.count(count.longValue(), noun);
  }

  static String asSpan(Double seconds) {
    return Text.roughSpan(Duration.ofSeconds(seconds.longValue()));
  }

  static String asSize(Number bytes) {
    int unit = bytes.longValue() < 1 ? 0 : (63 - Long.numberOfLeadingZeros(bytes.longValue())) / 10;
    double scaled = bytes.doubleValue() / (1L << (10 * unit));
    return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", scaled, SIZES.get(unit));
  }

  @SuppressWarnings("rawtypes") // Qute matches the parameter by its class.
  static String code(Enum constant) {
    return Text.code(constant);
  }

  static String firstFew(List<String> items) {
    return Text.firstFew(items);
  }

  static String sentence(String words) {
    return Text.sentence(words);
  }

  /** {@code Rule 2 (bergwatch.yaml:12)}, with no folder before the file's name. */
  static String asOrigin(String origin) {
    return origin.substring(0, 1).toUpperCase(Locale.ROOT)
        + origin.substring(1).replaceFirst("\\(.*/", "(");
  }

  static String segment(String text) {
    return Text.urlEncode(text);
  }

  /** Only these become links, so a {@code javascript:} runbook stays text. */
  static boolean isWebAddress(String text) {
    return text.matches("(?i)https?://\\S+");
  }

  /** If the back-quotes are not in pairs, one is part of a name, so all are shown as text. */
  static List<Span> spans(String message) {
    String[] parts = message.split("`", -1);
    if (parts.length % 2 == 0 || message.contains("``")) {
      return List.of(new Span(message, false));
    }
    return IntStream.range(0, parts.length).mapToObj(i -> new Span(parts[i], i % 2 == 1)).toList();
  }

  /** All of a name but its last part. */
  static String qualifier(TableName table) {
    String all = new TableName(table.catalog(), table.namespace(), "t").toString();
    return all.substring(0, all.length() - 1);
  }

  /** The last part, quoted as it is in the whole name. */
  static String lastPart(TableName table) {
    return table.toString().substring(qualifier(table).length());
  }

  /** A filter's options, including the selected one even if nothing has that value now. */
  static List<String> including(List<String> values, @Nullable String chosen) {
    return Stream.concat(values.stream(), Stream.ofNullable(chosen)).distinct().toList();
  }

  static String label(Action action) {
    Instant until = requireNonNullElse(action.until(), action.at());
    String with = action.pattern() == null ? "" : " by " + action.pattern();
    return switch (action.kind()) {
      case ACKNOWLEDGE -> "Acknowledged";
      case ACCEPT -> "Accepted";
      case SNOOZE ->
          until.isAfter(action.at())
              ? "Snoozed"
                  + with
                  + " for "
                  + Text.roughSpan(Duration.between(action.at(), until))
                  + ","
              : "Snooze" + with + " ended";
    };
  }
}
