package io.bergwatch.cli.operate;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.support.Lazy;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Option;

/** Calls the API of a running service. */
public final class ServiceClient {
  private static final String TOKEN_VARIABLE = "BERGWATCH_TOKEN";

  public static final String TOKEN_HELP = "If it needs a token, set " + TOKEN_VARIABLE + ".";
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** {@code applied} is false for an action that is stored and has not taken effect yet. */
  record Reply(JsonNode body, boolean applied) {}

  @Option(
      names = "--url",
      paramLabel = "URL",
      defaultValue = "${env:BERGWATCH_URL:-http://127.0.0.1:8080}",
      description = "The service (BERGWATCH_URL, or http://127.0.0.1:8080). " + TOKEN_HELP)
  private String url = "";

  private final Lazy<HttpClient> http =
      new Lazy<>(HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1)::build);

  public static ServiceClient at(String url) {
    ServiceClient client = new ServiceClient();
    client.url = url;
    return client;
  }

  public JsonNode get(String route) {
    return call("GET", route, HttpRequest.BodyPublishers.noBody()).body();
  }

  Reply post(String route, JsonNode body) {
    return call("POST", route, HttpRequest.BodyPublishers.ofString(body.toString()));
  }

  Reply delete(String route) {
    return call("DELETE", route, HttpRequest.BodyPublishers.noBody());
  }

  /** From every page of the list, in its order. */
  List<JsonNode> incidents(String status, Target target) {
    List<JsonNode> found = new ArrayList<>();
    String after = "";
    do {
      JsonNode page =
          get("incidents?limit=1000&status=" + Text.urlEncode(status) + "&after=" + after);
      page.path("incidents").valueStream().filter(target::covers).forEach(found::add);
      after = page.path("next").asText("");
    } while (!after.isEmpty());
    return found;
  }

  private Reply call(String method, String route, HttpRequest.BodyPublisher body) {
    HttpRequest.Builder request =
        request(route)
            .method(method, body)
            .header("Content-Type", "application/json")
            .timeout(TIMEOUT);
    token().ifPresent(token -> request.header("Authorization", "Bearer " + token));
    try {
      return read(http.get().send(request.build(), HttpResponse.BodyHandlers.ofString()));
    } catch (IOException e) {
      throw new CommandFailure(
          ExitStatus.UNREADABLE,
          "No answer from %s (%s). Check --url, and that the service runs."
              .formatted(url, e.getClass().getSimpleName()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CommandFailure(ExitStatus.UNREADABLE, "Interrupted before " + url + " answered.");
    }
  }

  private HttpRequest.Builder request(String route) {
    try {
      return HttpRequest.newBuilder(
          URI.create(url.strip().replaceFirst("/+$", "") + "/api/v1/" + route));
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE, "--url takes an address such as http://127.0.0.1:8080.");
    }
  }

  private static Optional<String> token() {
    String token = requireNonNullElse(System.getenv(TOKEN_VARIABLE), "").strip();
    if (!token.matches("[!-~]*")) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE,
          TOKEN_VARIABLE + " holds a character that no token has. Copy the token again.");
    }
    return token.isEmpty() ? Optional.empty() : Optional.of(Secrets.register(token));
  }

  private Reply read(HttpResponse<String> response) {
    int status = response.statusCode();
    JsonNode body = parse(response.body());
    if (status / 100 == 2 && body.isObject()) {
      return new Reply(body, status != 202);
    }
    if (!body.has("error")) {
      throw new CommandFailure(
          ExitStatus.UNREADABLE,
          "%s answered %s, and not as bergwatch does. Check --url.".formatted(url, status));
    }
    String message =
        status == 401
            ? "The service needs its api.token, a named token, or a current one from its identity provider. Put that in "
                + TOKEN_VARIABLE
                + "."
            : body.at("/error/message").asText();
    throw new CommandFailure(
        status < 500 ? ExitStatus.BAD_USAGE : ExitStatus.UNREADABLE, TextTable.printable(message));
  }

  private static JsonNode parse(String text) {
    try {
      return Json.MAPPER.readTree(text);
    } catch (JsonProcessingException e) {
      return Json.MAPPER.missingNode();
    }
  }
}
