package io.bergwatch.pipeline.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.support.Lazy;
import io.bergwatch.support.RetryAfter;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Text;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** An address to post to. The address is a secret, so no reply or error repeats it. */
final class Endpoint {
  static final String URL = "url";
  static final String HEADERS = "headers";
  static final String TIMEOUT = "timeout";

  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);
  private static final int MAX_BODY_BYTES = 4096;
  private static final int MAX_QUOTE_LENGTH = 200;

  /** Built on first use, since checking a configuration should not wait for TLS to start. */
  private static final Lazy<HttpClient> CLIENT =
      new Lazy<>(
          HttpClient.newBuilder()
                  .version(HttpClient.Version.HTTP_1_1)
                  .followRedirects(HttpClient.Redirect.NEVER)
              ::build);

  private final URI address;
  private final Duration timeout;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Endpoint(URI address, ReceiverSettings settings) {
    this.address = address;
    timeout = settings.optional(TIMEOUT, Durations::parsePositive).orElse(DEFAULT_TIMEOUT);
    headers.put("User-Agent", "bergwatch");
    headers.put("Content-Type", "application/json");
    String user = address.getUserInfo();
    if (user != null) {
      String encoded = Base64.getEncoder().encodeToString(user.getBytes(UTF_8));
      Secrets.register(user.substring(user.indexOf(':') + 1));
      headers.put("Authorization", "Basic " + Secrets.register(encoded));
    }
    settings.map(HEADERS).forEach(this::addHeader);
  }

  /** Building the client takes a few tenths of a second, which no message should wait for. */
  static void startClient() {
    // If this fails, so does the first request, which reports it.
    var unused = CompletableFuture.runAsync(CLIENT::get);
  }

  static Endpoint of(ReceiverSettings settings) {
    return new Endpoint(settings.required(URL, Endpoint::address), settings);
  }

  static URI address(String text) {
    try {
      URI address = new URI(text);
      if (address.getHost() != null
          && address.getPort() <= 0xFFFF
          && text.matches("(?i)https?://.*")) {
        return address;
      }
    } catch (URISyntaxException e) {
      // The cause is left out, because its message quotes the address.
    }
    throw new IllegalArgumentException(
        "write it as https://host/path, with no space, and no underscore in the host's name");
  }

  private void addHeader(String name, String value) {
    try {
      HttpRequest.newBuilder().header(name, value);
    } catch (IllegalArgumentException e) {
      throw new ReceiverSettings.InvalidKeyException(
          HEADERS + "." + name,
          "this header cannot be sent: give it a plain name and one line of text, and leave Host, Connection and Content-Length out");
    }
    headers.put(name, value);
  }

  CompletableFuture<Reply> post(Message message, Map<String, String> extraHeaders, Instant now) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address).POST(HttpRequest.BodyPublishers.ofString(message.body()));
    headers.forEach(request::setHeader);
    extraHeaders.forEach(request::setHeader);
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> exchange =
        CLIENT
            .get()
            .sendAsync(
                request.build(),
                BodyHandlers.ofByteArrayConsumer(
                    part -> part.ifPresent(bytes -> appendUpToLimit(body, bytes))));
    // A request's own timeout ends with the headers, and a body can arrive slowly without end.
    return exchange
        .thenApply(response -> toReply(response, body.toString(UTF_8), now))
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .exceptionally(
            failure -> {
              exchange.cancel(true);
              return new Reply.Failed(describe(failure), Duration.ZERO);
            });
  }

  private static void appendUpToLimit(ByteArrayOutputStream kept, byte[] bytes) {
    kept.write(bytes, 0, Math.min(bytes.length, MAX_BODY_BYTES - kept.size()));
  }

  private Reply toReply(HttpResponse<?> response, String body, Instant now) {
    int status = response.statusCode();
    if (status / 100 == 2) {
      return new Reply.Accepted();
    }
    String reason = "HTTP " + status + quote(body);
    String retryAfter = response.headers().firstValue("Retry-After").orElse(null);
    Duration wait = RetryAfter.parse(retryAfter, now, MAX_RETRY_AFTER);
    return switch (status) {
      case 400, 413, 422 -> new Reply.Refused(reason);
      case 410 -> new Reply.Gone(reason + ": nothing more is sent until its settings change");
      default -> new Reply.Failed(reason + advice(status), wait);
    };
  }

  private static String advice(int status) {
    return switch (status) {
      case 301, 302, 303, 307, 308 -> ": redirects are not followed, so give the final address";
      case 401, 403 -> ": check its credentials";
      case 404, 405 -> ": check its url";
      default -> "";
    };
  }

  /** Servers repeat the path in their errors, and the path is often the credential. */
  private String quote(String body) {
    String text = Secrets.redact(body);
    for (String part : (address.getRawPath() + "?" + address.getRawQuery()).split("[/?&=]", -1)) {
      text = part.length() < 8 ? text : text.replace(part, "[redacted]");
    }
    text = text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return text.isEmpty() || text.startsWith("<")
        ? ""
        : " (" + Text.clip(text, MAX_QUOTE_LENGTH) + ")";
  }

  private String describe(Throwable failure) {
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      if (cause instanceof TimeoutException) {
        return "no answer within " + Text.span(timeout);
      }
      if (cause instanceof UnresolvedAddressException) {
        return "its host name is unknown: check its url";
      }
      if (cause instanceof SSLException) {
        return "TLS failed: check that the port speaks https, and that Java trusts the certificate";
      }
    }
    return failure.getCause() instanceof ConnectException
        ? "no connection: check its url, and that it is running"
        : "the connection broke ("
            + ExceptionUtils.getRootCause(failure).getClass().getSimpleName()
            + ")";
  }
}
