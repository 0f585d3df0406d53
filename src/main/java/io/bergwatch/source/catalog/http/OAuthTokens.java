package io.bergwatch.source.catalog.http;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.Addresses;
import io.bergwatch.support.secret.Secrets;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.iceberg.rest.BaseHTTPClient;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.auth.AuthConfig;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;
import org.jspecify.annotations.Nullable;

/**
 * Access tokens for a client credential, fetched with Iceberg's OAuth2 code. They are renewed when
 * a call needs it: Iceberg's own background refresh gives up for good after one outage.
 */
final class OAuthTokens {
  private static final Duration LIFE_IF_UNSTATED = Duration.ofHours(1);

  /** A server that rejects every token must not be asked for a new one for each table. */
  private static final Duration BETWEEN_REPLACEMENTS = Duration.ofSeconds(10);

  record Token(Map<String, String> header, Instant renewAt, Instant expiresAt) {
    @Override
    public String toString() {
      return "a token that expires at " + expiresAt;
    }
  }

  private final Transport transport;
  private final Map<String, String> properties;
  private final Map<String, String> headers;
  private final String url;
  private final String scope;
  private volatile @Nullable Token token;
  private Instant replacedAt = Instant.EPOCH;

  OAuthTokens(
      Transport transport,
      Map<String, String> properties,
      Map<String, String> headers,
      HttpApi.TokenDefaults defaults) {
    this.transport = transport;
    this.properties = properties;
    this.headers = headers;
    this.url =
        Addresses.withQuery(
            "oauth2-server-uri", properties.getOrDefault("oauth2-server-uri", defaults.url()));
    this.scope = properties.getOrDefault("scope", defaults.scope());
  }

  Token current() {
    Token held = token;
    return held != null && Instant.now().isBefore(held.renewAt()) ? held : renew();
  }

  /** While the old token lasts, a token server that is down stops nothing. */
  private synchronized Token renew() {
    Token held = token;
    if (held != null && Instant.now().isBefore(held.renewAt())) {
      return held;
    }
    try {
      return fetch();
    } catch (ReadException e) {
      Instant now = Instant.now();
      if (held == null || !now.isBefore(held.expiresAt())) {
        throw e;
      }
      Instant halfway = now.plus(Duration.between(now, held.expiresAt()).dividedBy(2));
      token = new Token(held.header(), halfway, held.expiresAt());
      return held;
    }
  }

  /** Another token for one that the catalog rejected, unless that has just been tried. */
  synchronized Optional<Token> replace(Token rejected) {
    if (!rejected.equals(token)) {
      return Optional.ofNullable(token);
    }
    if (Instant.now().isBefore(replacedAt.plus(BETWEEN_REPLACEMENTS))) {
      return Optional.empty();
    }
    replacedAt = Instant.now();
    return Optional.of(fetch());
  }

  private Token fetch() {
    Instant askedAt = Instant.now();
    OAuthTokenResponse response =
        OAuth2Util.fetchToken(
            new TokenClient(),
            headers,
            properties.get("credential"),
            scope,
            url,
            AuthConfig.fromProperties(properties).optionalOAuthParams());
    Integer seconds = response.expiresInSeconds();
    Duration life =
        seconds == null || seconds <= 0 ? LIFE_IF_UNSTATED : Duration.ofSeconds(seconds);

    Token fetched =
        new Token(
            OAuth2Util.authHeaders(Secrets.registerHeld(this, response.token())),
            askedAt.plus(life.multipliedBy(4).dividedBy(5)),
            askedAt.plus(life));
    token = fetched;
    return fetched;
  }

  private OAuthTokenResponse read(Reply reply) throws IOException {
    if (reply.declines(Set.of(400, 403))) {
      throw reply.failure(Reason.UNAUTHENTICATED);
    }
    if (reply.status() == 404) {
      throw reply.failure(Reason.BAD_RESPONSE);
    }
    try {
      return OAuth2Util.tokenResponseFromJson(reply.json());
    } catch (IllegalArgumentException e) {
      // Iceberg's message would quote the token.
      throw reply.malformed();
    }
  }

  /** Carries Iceberg's token request under this catalog's rate limit, timeout and proxy. */
  private final class TokenClient extends BaseHTTPClient {
    @Override
    protected HTTPRequest buildRequest(
        HTTPRequest.HTTPMethod method,
        String path,
        Map<String, String> query,
        Map<String, String> headers,
        Object body) {
      return ImmutableHTTPRequest.builder()
          .method(method)
          .path(path)
          .headers(HTTPHeaders.of(headers))
          .body(body)
          .build();
    }

    @Override
    protected <T extends RESTResponse> T execute(
        HTTPRequest request,
        Class<T> type,
        Consumer<ErrorResponse> errors,
        Consumer<Map<String, String>> replyHeaders) {
      Call call =
          new Call(url, headers, null, "get a token from " + url, "the scope " + scope)
              .posting("application/x-www-form-urlencoded", requireNonNull(request.encodedBody()));
      return type.cast(transport.send(call, UnaryOperator.identity(), OAuthTokens.this::read));
    }

    @Override
    public RESTClient withAuthSession(AuthSession session) {
      return this;
    }

    @Override
    public void close() {}
  }
}
