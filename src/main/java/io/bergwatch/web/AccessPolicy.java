package io.bergwatch.web;

import io.bergwatch.config.ApiSettings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may read and write. Anything that is not allowed here is denied. */
record AccessPolicy(@Nullable Token token, boolean protectReads, @Nullable String externalUrl) {
  private static final Pattern PUBLIC_PATHS =
      Pattern.compile("/q/health(/.*)?|/assets/.*|/sign-in");
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.*)");
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");
  private static final List<String> PROXY_HEADERS =
      List.of("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip");
  private static final String NOT_LOCAL =
      "With no token configured, changes are accepted only from this machine, addressed to localhost and without a proxy. Set api.token in the configuration to make them from elsewhere.";
  private static final String CROSS_SITE =
      "This request came from another site's page. Use bergwatch's own pages; if you did, through a proxy, set external-url in the configuration to their address.";

  AccessPolicy(ApiSettings settings, @Nullable String externalUrl) {
    this(
        settings.token() == null ? null : new Token(settings.token()),
        settings.protectReads(),
        externalUrl);
  }

  /** Empty if the request is allowed. */
  Optional<ApiException> check(AccessRequest request, Instant now) {
    if (request.isRead() && (!protectReads || PUBLIC_PATHS.matcher(request.path()).matches())) {
      return Optional.empty();
    }
    if (token == null) {
      return isLocal(request) ? checkOrigin(request) : forbidden("token_required", NOT_LOCAL);
    }
    Optional<Matcher> bearer =
        request.header("authorization").map(BEARER::matcher).filter(Matcher::matches);
    if (bearer.isPresent() && token.matches(bearer.get().group(1).strip())) {
      return Optional.empty();
    }
    // A session cannot be used to sign in again, or it would never expire.
    boolean signsIn = request.method().equals("POST") && request.path().startsWith("/session");
    if (!signsIn && isSignedIn(request, now)) {
      return request.isRead() ? Optional.empty() : checkOrigin(request);
    }
    String message =
        bearer.isPresent()
            ? "That is not the token. Use the one under api.token in the configuration."
            : "This needs the token under api.token in the configuration. Send it as Authorization: Bearer TOKEN.";
    return Optional.of(new ApiException(401, "unauthorized", message));
  }

  boolean isSignedIn(AccessRequest request, Instant now) {
    return token != null
        && request.session() != null
        && token.isValidSession(request.session(), now);
  }

  /** A loopback peer is not enough: DNS rebinding and a local proxy connect from there too. */
  private static boolean isLocal(AccessRequest request) {
    return request.fromLoopback()
        && request.header("host").filter(LOOPBACK_HOST.asMatchPredicate()).isPresent()
        && PROXY_HEADERS.stream().noneMatch(request.headers()::containsKey);
  }

  private static Optional<ApiException> forbidden(String code, String message) {
    return Optional.of(new ApiException(403, code, message));
  }

  /** Prevents CSRF: any page can make a browser send its cookie, or connect from loopback. */
  private Optional<ApiException> checkOrigin(AccessRequest request) {
    boolean sameOrigin =
        request
            .header("sec-fetch-site")
            .map("same-origin"::equals)
            .orElseGet(
                () ->
                    request.header("origin").map(each -> isOwnOrigin(each, request)).orElse(true));
    return sameOrigin ? Optional.empty() : forbidden("cross_site", CROSS_SITE);
  }

  private boolean isOwnOrigin(String origin, AccessRequest request) {
    String host = request.header("host").orElse("");
    return origin.equalsIgnoreCase("http://" + host)
        || origin.equalsIgnoreCase("https://" + host)
        || (externalUrl != null && (externalUrl + "/").startsWith(origin + "/"));
  }
}
