package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Durations;
import io.bergwatch.web.ApiException;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The request bodies of the API, and how they are read and validated. */
final class Requests {
  private static final int MAX_BODY_BYTES = 16 << 10;
  private static final int MAX_TEXT_LENGTH = 500;
  private static final Duration MAX_SNOOZE = Duration.ofDays(90);

  /** With a sequence, the action applies only if the incident has not changed since. */
  @SchemaName("Requests.Decision")
  record Decision(@Nullable String note, @Nullable Integer sequence) {}

  /** Exactly one of {@code until} and {@code duration} must be set. */
  @SchemaName("Requests.SnoozeIncident")
  record SnoozeIncident(
      @Nullable String until,
      @Nullable String duration,
      @Nullable String note,
      @Nullable Integer sequence) {}

  @SchemaName("Requests.SnoozePattern")
  record SnoozePattern(
      String pattern, @Nullable String until, @Nullable String duration, @Nullable String note) {}

  @SchemaName("Requests.ExpectChange")
  record ExpectChange(
      String pattern, @Nullable String until, @Nullable String duration, @Nullable String note) {}

  /** With a digest, nothing is accepted unless the list is still the one that had that digest. */
  @SchemaName("Requests.AcceptPattern")
  record AcceptPattern(
      String pattern, @Nullable String kind, @Nullable String note, @Nullable String digest) {}

  /** Rejects unknown fields. No body counts as an empty object. */
  static <T> T read(Class<T> type, HttpHeaders headers, InputStream in) {
    try {
      byte[] body = in.readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        throw new ApiException(413, "too_large", "The body is over 16 KiB. Shorten the note.");
      }
      if (body.length > 0) {
        requireJson(headers);
      }
      T value =
          Json.MAPPER
              .readerFor(type)
              .with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
              .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
              .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
              .without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
              .readValue(body.length == 0 ? "{}".getBytes(UTF_8) : body);
      if (value == null) {
        throw notAnObject();
      }
      return value;
    } catch (UnrecognizedPropertyException e) {
      List<String> known = e.getKnownPropertyIds().stream().map(String::valueOf).toList();
      throw Parameters.unknown("field", e.getPropertyName(), known);
    } catch (JsonMappingException e) {
      throw e.getPath().isEmpty()
          ? notAnObject()
          : ApiException.badRequest(
              "The field '%s' is missing or has the wrong type. /api/v1/openapi.json describes the body."
                  .formatted(e.getPath().get(0).getFieldName()));
    } catch (IOException e) {
      throw notAnObject();
    }
  }

  /** Prevents CSRF: a form on another site can send any bytes, but not this content type. */
  static void requireJson(HttpHeaders headers) {
    String contentType = requireNonNullElse(headers.getHeaderString(HttpHeaders.CONTENT_TYPE), "");
    if (!contentType.matches("(?i)application/json\\s*(;.*)?")) {
      throw new ApiException(
          415, "not_json", "The body is not marked as JSON. Send Content-Type: application/json.");
    }
  }

  private static ApiException notAnObject() {
    return ApiException.badRequest(
        "The body is not one JSON object. Send one, as in {\"note\": \"why\"}.");
  }

  /** Redacts secrets, because notes are stored, shown and sent to receivers. */
  static String note(@Nullable String note) {
    return Secrets.redact(checkLength("note", requireNonNullElse(note, "").strip()));
  }

  static TablePattern pattern(String pattern) {
    try {
      return TablePattern.parse(checkLength("pattern", pattern.strip()));
    } catch (IllegalArgumentException e) {
      throw ApiException.badRequest("The pattern " + e.getMessage());
    }
  }

  static Instant end(@Nullable String until, @Nullable String duration, Instant now) {
    if ((until == null) == (duration == null)) {
      throw ApiException.badRequest(
          "This needs one end. Give either 'duration', as in 4h, or the time 'until'.");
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
    if (!end.isAfter(now) || end.isAfter(now.plus(MAX_SNOOZE))) {
      throw ApiException.badRequest(
          "It must end within the next 90 days. For a lasting exception, write a rule.");
    }
    return end;
  }

  private static String checkLength(String field, String text) {
    if (text.length() > MAX_TEXT_LENGTH) {
      throw ApiException.badRequest(
          "The " + field + " is over " + MAX_TEXT_LENGTH + " characters. Shorten it.");
    }
    return text;
  }
}
