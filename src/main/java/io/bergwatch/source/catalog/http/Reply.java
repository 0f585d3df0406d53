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

/** A server's answer, which can be read only while the call lasts. */
public final class Reply {
  private static final int LONGEST_ERROR = 64 * 1024;
  private static final long LONGEST_DOCUMENT = 64L * 1024 * 1024;
  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxDocumentLength(LONGEST_DOCUMENT).build())
              .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
              .build());

  /** AWS and Databricks answer 403 to a bad credential, as they do to a missing permission. */
  private static final Pattern BAD_CREDENTIALS =
      Pattern.compile(
          "(?i)^(ExpiredToken|InvalidSignature|UnrecognizedClient|invalid_client)"
              + "|token (is |has |included in the request is )?(expired|invalid)"
              + "|(expired|invalid) (access |bearer )?token");

  /** What an error's body says, in the form of Iceberg, Unity Catalog, AWS or OAuth. */
  private record Complaint(String type, String message, boolean foreign) {}

  private final Call call;
  private final ClassicHttpResponse response;
  private final InputStream body;
  private @Nullable Complaint complaint;

  Reply(Call call, ClassicHttpResponse response, InputStream body) {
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

  /** The content of a successful answer; any other is thrown as its {@link #failure}. */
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

  /** The {@link #content} as a JSON object. */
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

  /** The {@link #json}, which must have that field. */
  public JsonNode jsonWith(String field) throws IOException {
    JsonNode json = json();
    if (!json.hasNonNull(field)) {
      throw malformed();
    }
    return json;
  }

  /** An object of properties as a map that may be changed. Anything else gives an empty one. */
  public static Map<String, String> texts(JsonNode object) {
    Map<String, String> texts = new HashMap<>();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (field.getValue().isValueNode() && !field.getValue().isNull()) {
        texts.put(field.getKey(), field.getValue().asText());
      }
    }
    return texts;
  }

  /** The failure to throw when a successful answer is not what the protocol says. */
  public ReadException malformed() {
    String kind =
        String.valueOf(header("Content-Type")).contains("html")
            ? "an HTML page"
            : "not the JSON expected";
    return refusal(Reason.BAD_RESPONSE, "the answer is " + kind);
  }

  /**
   * The server's name for its error, such as {@code NoSuchTableException}; empty if it gave none.
   */
  public String errorType() {
    return complaint().type();
  }

  /**
   * Whether the status is one of these, and not merely AWS's way of throttling or of signing out.
   */
  public boolean declines(Set<Integer> statuses) {
    return statuses.contains(status())
        && !Set.of(Reason.THROTTLED, Reason.UNAUTHENTICATED).contains(reason(complaint()));
  }

  /** What an unsuccessful answer comes to. */
  public ReadException failure() {
    return failure(reason(complaint()));
  }

  ReadException failure(Reason reason) {
    Complaint said = complaint();
    String words =
        said.foreign()
            ? " with a page that is not the catalog's"
            : (said.type().isEmpty() ? "" : " " + said.type())
                + (said.message().isEmpty() ? "" : ": " + said.message());
    String redirect = status() / 100 == 3 ? header("Location") : null;
    return refusal(
        reason,
        "HTTP "
            + status()
            + (redirect == null ? words : ", a redirect to " + redirect.replaceFirst("\\?.*", "")));
  }

  private Reason reason(Complaint said) {
    Reason byStatus = Failures.reasonOf(status());
    if (said.type().contains("Throttling") || said.message().equals("Rate exceeded")) {
      return Reason.THROTTLED;
    }
    if (said.foreign() && !byStatus.shared()) {
      return Reason.BAD_RESPONSE;
    }
    boolean badCredentials =
        (status() == 400 || status() == 403)
            && BAD_CREDENTIALS.matcher(said.type() + " " + said.message()).find();
    return badCredentials ? Reason.UNAUTHENTICATED : byStatus;
  }

  private ReadException refusal(Reason reason, String answer) {
    return Failures.refusal(
        reason, call.action(), answer, call.permission(), header("Retry-After"));
  }

  private Complaint complaint() {
    if (complaint == null) {
      complaint = readComplaint();
    }
    return complaint;
  }

  private Complaint readComplaint() {
    String awsType = requireNonNullElse(header("x-amzn-ErrorType"), "").replaceFirst(":.*", "");
    try {
      JsonNode json = JSON.readTree(decoded().readNBytes(LONGEST_ERROR));
      JsonNode error = json.path("error").isObject() ? json.path("error") : json;
      return new Complaint(
          text(error, "type", "error_code", "__type", "error").orElse(awsType),
          text(error, "message", "Message", "error_description").orElse(""),
          false);
    } catch (IOException e) {
      return new Complaint(awsType, "", true);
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
