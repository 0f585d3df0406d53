package io.bergwatch.source.catalog.http;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.support.secret.Secrets;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's HTTP API, signed in to as its properties say. Every failure is a {@link
 * ReadException}.
 */
public final class HttpApi implements AutoCloseable {
  /**
   * Asks a REST catalog for storage credentials, which costs it a call to STS: not for every poll.
   */
  public static final String DELEGATION = "X-Iceberg-Access-Delegation";

  private static final Set<String> AUTH_TYPES = Set.of("none", "noop", "basic", "oauth2", "sigv4");

  /** What is made of a reply. An {@link IOException} means that its content was malformed. */
  @FunctionalInterface
  public interface Reading<T> {
    T from(Reply reply) throws IOException;
  }

  /** Where a catalog issues tokens, and for which scope, unless its properties say otherwise. */
  public record TokenDefaults(String url, String scope) {}

  private final Transport transport;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final @Nullable OAuthTokens tokens;
  private final @Nullable SigV4 signer;

  /** Makes no connection. Throws {@link IllegalArgumentException} for settings that cannot work. */
  public HttpApi(CatalogSettings settings, RequestGate gate, TokenDefaults defaults) {
    Map<String, String> properties = inIcebergsSpelling(settings.properties());
    String type = properties.getOrDefault("rest.auth.type", "oauth2").toLowerCase(Locale.ROOT);
    if (!AUTH_TYPES.contains(type)) {
      throw new IllegalArgumentException(
          "rest.auth.type '" + type + "' is not supported: use none, basic, oauth2 or sigv4");
    }
    boolean bearer = type.equals("oauth2") || type.equals("sigv4");
    this.transport = new Transport(settings, gate);
    headers.put("Accept", "application/json");
    headers.putAll(PropertyUtil.propertiesWithPrefix(properties, "header."));
    headers.remove(DELEGATION);
    this.tokens =
        bearer && !properties.getOrDefault("credential", "").isEmpty()
            ? new OAuthTokens(transport, properties, Map.copyOf(headers), defaults)
            : null;
    if (type.equals("basic")) {
      headers.putAll(basic(properties));
    } else if (bearer && tokens == null && properties.containsKey("token")) {
      headers.putAll(OAuth2Util.authHeaders(properties.get("token")));
    }
    headers.forEach(HttpApi::checkHeader);
    this.signer =
        type.equals("sigv4") || Boolean.parseBoolean(properties.get("rest.sigv4-enabled"))
            ? new SigV4(properties, settings.timeout())
            : null;
  }

  private static void checkHeader(String name, String value) {
    if (!name.matches("[\\w.-]+") || value.chars().anyMatch(Character::isISOControl)) {
      throw new IllegalArgumentException(
          "the header '"
              + name
              + "' cannot be sent: take the line break or space out of its name, value or token");
    }
  }

  private static Map<String, String> inIcebergsSpelling(Map<String, String> given) {
    Map<String, String> properties = new HashMap<>(given);
    Map.of(
            "auth.type", "rest.auth.type",
            "auth.basic.username", "rest.auth.basic.username",
            "auth.basic.password", "rest.auth.basic.password",
            "auth.oauth2.token_url", "oauth2-server-uri",
            "auth.oauth2.scope", "scope")
        .forEach(
            (pyIcebergs, icebergs) ->
                properties.computeIfAbsent(icebergs, key -> given.get(pyIcebergs)));
    if (given.containsKey("auth.oauth2.client_secret")) {
      String id = given.getOrDefault("auth.oauth2.client_id", "");
      properties.putIfAbsent("credential", id + ":" + given.get("auth.oauth2.client_secret"));
    }
    return properties;
  }

  private static Map<String, String> basic(Map<String, String> properties) {
    String user = properties.get("rest.auth.basic.username");
    String password = properties.get("rest.auth.basic.password");
    if (user == null || password == null) {
      throw new IllegalArgumentException(
          "basic authentication needs rest.auth.basic.username and rest.auth.basic.password: set both");
    }
    Map<String, String> header = OAuth2Util.basicAuthHeaders(user + ":" + password);
    Secrets.registerAmong(header);
    return header;
  }

  /** Sends the call. If the server rejects a token that can be renewed, it goes once more. */
  public <T> T send(Call call, Reading<T> reading) {
    if (tokens == null) {
      return transport.send(call, unsigned -> sign(unsigned, Map.of()), reading);
    }
    OAuthTokens.Token token = tokens.current();
    try {
      return transport.send(call, unsigned -> sign(unsigned, token.header()), reading);
    } catch (ReadException e) {
      if (e.problem().code() != Reason.UNAUTHENTICATED) {
        throw e;
      }
      OAuthTokens.Token renewed = tokens.replace(token).orElseThrow(() -> e);
      return transport.send(call, unsigned -> sign(unsigned, renewed.header()), reading);
    }
  }

  private Call sign(Call call, Map<String, String> authorization) {
    Map<String, String> all = new HashMap<>(headers);
    all.putAll(authorization);
    all.putAll(call.headers());
    return signer == null ? call.withHeaders(all) : signer.sign(call.withHeaders(all));
  }

  /**
   * Follows a listing's pages, handing over each element as it comes.
   *
   * @param page the call for the page with a token, which is empty for the first
   * @param field the array in each page, which an empty page may leave out
   */
  public void eachListed(Function<String, Call> page, String field, Consumer<JsonNode> element) {
    eachListed(page, field, Set.of(), element);
  }

  /**
   * The same, where a {@linkplain Reply#declines refusal} with one of these statuses means "none".
   */
  public void eachListed(
      Function<String, Call> page, String field, Set<Integer> none, Consumer<JsonNode> element) {
    Set<String> tokensSeen = new HashSet<>();
    String token = "";
    do {
      token =
          send(
              page.apply(token),
              reply -> {
                if (reply.declines(none)) {
                  return "";
                }
                JsonNode json = reply.json();
                String next = nextPageToken(json);
                boolean listing =
                    json.has(field)
                        || json.isEmpty()
                        || !next.isEmpty()
                        || json.has("next_page_token");
                if (!listing || !tokensSeen.add(next)) {
                  throw reply.malformed();
                }
                json.path(field).forEach(element);
                return next;
              });
    } while (!token.isEmpty());
  }

  /** The specification's spelling, that of S3 Tables, and that of Unity Catalog. */
  private static String nextPageToken(JsonNode page) {
    return Stream.of("next-page-token", "nextPageToken", "next_page_token")
        .map(name -> page.path(name).asText(""))
        .filter(token -> !token.isEmpty())
        .findFirst()
        .orElse("");
  }

  @Override
  public void close() {
    transport.close();
    if (signer != null) {
      signer.close();
    }
  }
}
