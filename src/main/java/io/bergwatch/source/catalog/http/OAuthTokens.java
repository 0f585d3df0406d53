package io.bergwatch.source.catalog.http;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.UriValidator;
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
 * Access tokens for a client credential, fetched with Iceberg's OAuth2 code. They are renewed on
 * demand, because Iceberg's background refresh stops permanently after one outage.
 */
final class OAuthTokens {
  private static final Duration DEFAULT_LIFETIME = Duration.ofHours(1);

  /** If the server rejects every token, do not request a new one for each table. */
  private static final Duration MIN_REPLACEMENT_INTERVAL = Duration.ofSeconds(10);

  record Token(Map<String, String> header, Instant renewAt, Instant expiresAt) {
    @Override
    public String toString() {
      return "a token that expires at " + expiresAt;
    }
  }

  private final HttpTransport transport;
  private final Map<String, String> properties;
  private final Map<String, String> headers;
  private final String url;
  private final String scope;
  private volatile @Nullable Token token;
  private Instant replacedAt = Instant.EPOCH;

  OAuthTokens(
      HttpTransport transport,
      Map<String, String> properties,
      Map<String, String> headers,
      HttpApi.TokenDefaults defaults) {
    this.transport = transport;
    this.properties = properties;
    this.headers = headers;
    this.url =
        UriValidator.fullUrl(
            "oauth2-server-uri", properties.getOrDefault("oauth2-server-uri", defaults.url()));
    this.scope = properties.getOrDefault("scope", defaults.scope());
  }

  Token current() {
    Token cached = token;
    return cached != null && Instant.now().isBefore(cached.renewAt()) ? cached : renew();
  }

  /** If the token server is down, the old token is used until it expires. */
  private synchronized Token renew() {
    Token cached = token;
    if (cached != null && Instant.now().isBefore(cached.renewAt())) {
      return cached;
    }
    try {
      return fetch();
    } catch (ReadException e) {
      Instant now = Instant.now();
      if (cached == null || !now.isBefore(cached.expiresAt())) {
        throw e;
      }
      Instant halfway = now.plus(Duration.between(now, cached.expiresAt()).dividedBy(2));
      token = new Token(cached.header(), halfway, cached.expiresAt());
      return cached;
    }
  }

  /** Replaces a token that the catalog rejected. Empty if it was replaced just now. */
  synchronized Optional<Token> replace(Token rejected) {
    if (!rejected.equals(token)) {
      return Optional.ofNullable(token);
    }
    if (Instant.now().isBefore(replacedAt.plus(MIN_REPLACEMENT_INTERVAL))) {
      return Optional.empty();
    }
    replacedAt = Instant.now();
    return Optional.of(fetch());
  }

  private Token fetch() {
    Instant requestedAt = Instant.now();
    OAuthTokenResponse response =
        OAuth2Util.fetchToken(
            new TokenClient(),
            headers,
            properties.get("credential"),
            scope,
            url,
            AuthConfig.fromProperties(properties).optionalOAuthParams());
    Integer seconds = response.expiresInSeconds();
    Duration lifetime =
        seconds == null || seconds <= 0 ? DEFAULT_LIFETIME : Duration.ofSeconds(seconds);
    Token fetched =
        new Token(
            OAuth2Util.authHeaders(Secrets.registerHeld(this, response.token())),
            requestedAt.plus(lifetime.multipliedBy(4).dividedBy(5)),
            requestedAt.plus(lifetime));
    token = fetched;
    return fetched;
  }

  private OAuthTokenResponse read(ApiResponse response) throws IOException {
    if (response.isRejectedWith(Set.of(400, 403))) {
      throw response.failure(Reason.UNAUTHENTICATED);
    }
    if (response.status() == 404) {
      throw response.failure(Reason.BAD_RESPONSE);
    }
    try {
      return OAuth2Util.tokenResponseFromJson(response.json());
    } catch (IllegalArgumentException e) {
      // Iceberg's message would quote the token.
      throw response.malformed();
    }
  }

  /** Sends Iceberg's token request with this catalog's rate limit, timeout and proxy. */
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
        Consumer<Map<String, String>> responseHeaders) {
      ApiRequest call =
          new ApiRequest(url, headers, null, "get a token from " + url, "the scope " + scope)
              .asPost("application/x-www-form-urlencoded", requireNonNull(request.encodedBody()));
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
