package io.bergwatch.web.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Durations;
import io.bergwatch.web.ApiException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** The bodies that the API takes. */
final class Requests {
  private static final int LONGEST_TEXT = 500;
  private static final Duration LONGEST_SNOOZE = Duration.ofDays(90);

  /** With a sequence, it counts only while the incident has not moved on. */
  @SchemaName("Requests.Decision")
  record Decision(@Nullable String note, @Nullable Integer sequence) {}

  /** It gives either a time or a duration. */
  @SchemaName("Requests.SnoozeIncident")
  record SnoozeIncident(
      @Nullable String until,
      @Nullable String duration,
      @Nullable String note,
      @Nullable Integer sequence) {}

  @SchemaName("Requests.SnoozePattern")
  record SnoozePattern(
      String pattern, @Nullable String until, @Nullable String duration, @Nullable String note) {}

  private Requests() {}

  /** Notes are stored, shown and sent on to receivers. */
  static String note(@Nullable String note) {
    return Secrets.redact(bounded("note", requireNonNullElse(note, "").strip()));
  }

  static TablePattern pattern(String pattern) {
    try {
      return TablePattern.parse(bounded("pattern", pattern.strip()));
    } catch (IllegalArgumentException e) {
      throw ApiException.badRequest("The pattern " + e.getMessage());
    }
  }

  static Instant end(@Nullable String until, @Nullable String duration, Instant now) {
    if ((until == null) == (duration == null)) {
      throw ApiException.badRequest(
          "A snooze needs one end. Give either 'duration', as in 4h, or the time 'until'.");
    }
    Instant end;
    try {
      end =
          until == null
              ? now.plus(Durations.parsePositive(requireNonNull(duration)))
              : OffsetDateTime.parse(until).toInstant().truncatedTo(ChronoUnit.MILLIS);
    } catch (IllegalArgumentException e) {
      throw ApiException.badRequest("The duration " + e.getMessage());
    } catch (DateTimeParseException e) {
      throw ApiException.badRequest(
          "'until' is not a time with a zone. Write it as " + Json.time(now) + ".");
    }
    if (!end.isAfter(now) || end.isAfter(now.plus(LONGEST_SNOOZE))) {
      throw ApiException.badRequest(
          "A snooze must end within the next 90 days. For a lasting exception, write a rule.");
    }
    return end;
  }

  private static String bounded(String field, String text) {
    if (text.length() > LONGEST_TEXT) {
      throw ApiException.badRequest(
          "The " + field + " is over " + LONGEST_TEXT + " characters. Shorten it.");
    }
    return text;
  }
}
