package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import io.bergwatch.support.json.Json;
import io.bergwatch.web.ApiException;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Reads request bodies: small, JSON, and with no field that would be passed over in silence. */
final class RequestBodies {
  static final int MOST_BYTES = 16 << 10;

  private RequestBodies() {}

  /** No body counts as an empty object. */
  static <T> T read(Class<T> type, HttpHeaders headers, InputStream in) {
    try {
      byte[] body = in.readNBytes(MOST_BYTES + 1);
      if (body.length > MOST_BYTES) {
        throw new ApiException(413, "too_large", "The body is over 16 KiB. Shorten the note.");
      }
      if (body.length > 0) {
        requireJson(requireNonNullElse(headers.getHeaderString(HttpHeaders.CONTENT_TYPE), ""));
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
              "The field '"
                  + e.getPath().get(0).getFieldName()
                  + "' is missing or has the wrong type. /api/v1/openapi.json describes the body.");
    } catch (IOException e) {
      throw notAnObject();
    }
  }

  /** A form on another site can send any bytes, but cannot call them JSON. */
  private static void requireJson(String contentType) {
    if (!contentType.matches("(?i)application/json\\s*(;.*)?")) {
      throw new ApiException(
          415, "not_json", "The body is not marked as JSON. Send Content-Type: application/json.");
    }
  }

  private static ApiException notAnObject() {
    return ApiException.badRequest(
        "The body is not one JSON object. Send one, as in {\"note\": \"why\"}.");
  }
}
