package io.bergwatch.source.catalog.http;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.storage.Failures;
import io.bergwatch.support.Lazy;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.jspecify.annotations.Nullable;

/** An HTTP response. It can be read only inside its handler. */
public final class ApiResponse {
  private static final int MAX_ERROR_BYTES = 64 * 1024;
  private static final long MAX_JSON_BYTES = 64L * 1024 * 1024;
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxDocumentLength(MAX_JSON_BYTES).build())
              .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
              .build());

  /** AWS and Databricks answer 403 to a bad credential, as they do to a missing permission. */
  private static final Pattern BAD_CREDENTIALS =
      Pattern.compile(
          "(?i)^(ExpiredToken|InvalidSignature|UnrecognizedClient|invalid_client)"
              + "|token (is |has |included in the request is )?(expired|invalid)"
              + "|(expired|invalid) (access |bearer )?token");

  /** The body of an error from Iceberg, Unity Catalog, AWS or OAuth. */
  private record ErrorBody(String type, String message, boolean notJson) {}

  private final ApiRequest call;
  private final ClassicHttpResponse response;
  private final InputStream body;
  private final Lazy<ErrorBody> errorBody = new Lazy<>(this::readErrorBody);

  ApiResponse(ApiRequest call, ClassicHttpResponse response, InputStream body) {
    this.call = call;
    this.response = response;
    this.body = body;
  }

  public int status() {
    return response.getCode();
  }

  public @Nullable String header(String name) {
    Header header = response.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  /** The body of a 200 response. Any other status throws its {@link #failure}. */
  public InputStream content() throws IOException {
    if (status() != 200) {
      throw failure();
    }
    return decoded();
  }

  private InputStream decoded() throws IOException {
    return "gzip".equalsIgnoreCase(header("Content-Encoding"))
        ? new GZIPInputStream(body, 8_192)
        : body;
  }

  public JsonNode json() throws IOException {
    try {
      JsonNode json = JSON.readTree(content());
      if (!json.isObject()) {
        throw malformed();
      }
      return json;
    } catch (StreamConstraintsException e) {
      throw Failures.of(
          Reason.TOO_LARGE, call.action(), "the answer is over 64 MiB", "Set rest-page-size.");
    }
  }

  public JsonNode jsonWith(String field) throws IOException {
    JsonNode json = json();
    if (!json.hasNonNull(field)) {
      throw malformed();
    }
    return json;
  }

  /** A JSON object's scalar fields, as a mutable map. Empty for any other value. */
  public static Map<String, String> stringMap(JsonNode object) {
    Map<String, String> stringMap = new HashMap<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getValue().isValueNode() && !field.getValue().isNull()) {
        stringMap.put(field.getKey(), field.getValue().asText());
      }
    }
    return stringMap;
  }

  /** The failure for a successful response whose content does not follow the protocol. */
  public ReadException malformed() {
    String kind =
        String.valueOf(header("Content-Type")).contains("html")
            ? "an HTML page"
            : "not the JSON expected";
    return errorResponse(Reason.BAD_RESPONSE, "the answer is " + kind);
  }

  /** The error type, such as {@code NoSuchTableException}; empty if the server gave none. */
  public String errorType() {
    return errorBody.get().type();
  }

  public String errorMessage() {
    return errorBody.get().message();
  }

  /** Whether the status is one of these, and is not AWS throttling or an expired credential. */
  public boolean isRejectedWith(Set<Integer> statuses) {
    return statuses.contains(status())
        && !Set.of(Reason.THROTTLED, Reason.UNAUTHENTICATED).contains(reason(errorBody.get()));
  }

  public ReadException failure() {
    return failure(reason(errorBody.get()));
  }

  public ReadException failure(Reason reason) {
    ErrorBody error = errorBody.get();
    String details =
        error.notJson()
            ? " with a page that is not from the catalog"
            : (error.type().isEmpty() ? "" : " " + error.type())
                + (error.message().isEmpty() ? "" : ": " + error.message());
    String redirect = status() / 100 == 3 ? header("Location") : null;
    if (redirect != null) {
      details = ", a redirect to " + redirect.replaceFirst("\\?.*", "");
    }
    return errorResponse(reason, "HTTP " + status() + details);
  }

  private Reason reason(ErrorBody error) {
    Reason byStatus = Failures.reasonOf(status());
    if (error.type().contains("Throttling") || error.message().equals("Rate exceeded")) {
      return Reason.THROTTLED;
    }
    if (error.notJson() && !byStatus.shared()) {
      return Reason.BAD_RESPONSE;
    }
    boolean badCredentials =
        (status() == 400 || status() == 403)
            && BAD_CREDENTIALS.matcher(error.type() + " " + error.message()).find();
    return badCredentials ? Reason.UNAUTHENTICATED : byStatus;
  }

  private ReadException errorResponse(Reason reason, String answer) {
    return Failures.errorResponse(
        reason, call.action(), answer, call.permission(), header("Retry-After"));
  }

  private ErrorBody readErrorBody() {
    String awsType = requireNonNullElse(header("x-amzn-ErrorType"), "").replaceFirst(":.*", "");
    try {
      JsonNode json = JSON.readTree(decoded().readNBytes(MAX_ERROR_BYTES));
      JsonNode error = json.path("error").isObject() ? json.path("error") : json;
      return new ErrorBody(
          text(error, "type", "error_code", "__type", "error").orElse(awsType),
          text(error, "message", "Message", "error_description").orElse(""),
          false);
    } catch (IOException e) {
      return new ErrorBody(awsType, "", true);
    }
  }

  private static Optional<String> text(JsonNode object, String... names) {
    return Stream.of(names)
        .map(object::path)
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText)
        .findFirst();
  }
}
