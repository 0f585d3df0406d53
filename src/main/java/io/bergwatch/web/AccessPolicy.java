package io.bergwatch.web;

import io.bergwatch.config.ApiSettings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides who may read and write. Whatever is not named as open here is closed. */
final class AccessPolicy {
  private static final Pattern OPEN = Pattern.compile("/q/health(/.*)?|/assets/.*|/sign-in");
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.*)");
  private static final Pattern LOOPBACK_HOST =
      Pattern.compile("(?i)(localhost|127(\\.\\d{1,3}){3}|\\[::1])(:\\d+)?");
  private static final List<String> SIGNS_OF_A_PROXY =
      List.of("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip");

  private final @Nullable Token token;
  private final boolean protectReads;
  private final @Nullable String externalUrl;

  AccessPolicy(ApiSettings settings, @Nullable String externalUrl) {
    this.token = settings.token() == null ? null : new Token(settings.token());
    this.protectReads = settings.protectReads();
    this.externalUrl = externalUrl;
  }

  /** Empty when the call may go on. */
  Optional<ApiException> check(AccessRequest call, Instant now) {
    if (call.reads() && (!protectReads || OPEN.matcher(call.path()).matches())) {
      return Optional.empty();
    }
    if (token == null) {
      return isLocal(call) ? checkSite(call) : Optional.of(notLocal());
    }
    Optional<Matcher> bearer =
        call.header("authorization").map(BEARER::matcher).filter(Matcher::matches);
    if (bearer.isPresent() && token.is(bearer.get().group(1).strip())) {
      return Optional.empty();
    }
    // A session cannot sign in again, or it would never end.
    boolean signsIn = call.method().equals("POST") && call.path().startsWith("/session");
    if (!signsIn && isSignedIn(call, now)) {
      return call.reads() ? Optional.empty() : checkSite(call);
    }
    return Optional.of(
        new ApiException(
            401,
            "unauthorized",
            bearer.isPresent()
                ? "That is not the token. Use the one under api.token in the configuration."
                : "This needs the token under api.token in the configuration. Send it as"
                    + " Authorization: Bearer TOKEN."));
  }

  boolean isSignedIn(AccessRequest call, Instant now) {
    return token != null && call.session() != null && token.honours(call.session(), now);
  }

  /**
   * A loopback peer is not enough. A page whose name was rebound to 127.0.0.1 has one, and so has
   * whoever comes through a proxy on this machine.
   */
  private static boolean isLocal(AccessRequest call) {
    return call.fromLoopback()
        && call.header("host").filter(LOOPBACK_HOST.asMatchPredicate()).isPresent()
        && SIGNS_OF_A_PROXY.stream().noneMatch(call.headers()::containsKey);
  }

  private static ApiException notLocal() {
    return new ApiException(
        403,
        "token_required",
        "With no token configured, changes are taken only from this machine, addressed to localhost"
            + " and through no proxy. Set api.token in the configuration to make them from elsewhere.");
  }

  /** A browser lends its cookie, and its place on loopback, to any page that it shows. */
  private Optional<ApiException> checkSite(AccessRequest call) {
    boolean ours =
        call.header("sec-fetch-site")
            .map("same-origin"::equals)
            .orElseGet(() -> call.header("origin").map(each -> isOurs(each, call)).orElse(true));
    return ours
        ? Optional.empty()
        : Optional.of(
            new ApiException(
                403,
                "cross_site",
                "This request came from another site's page. Use bergwatch's own pages; if you did,"
                    + " through a proxy, set external-url in the configuration to their address."));
  }

  private boolean isOurs(String origin, AccessRequest call) {
    String host = call.header("host").orElse("");
    return origin.equalsIgnoreCase("http://" + host)
        || origin.equalsIgnoreCase("https://" + host)
        || (externalUrl != null && (externalUrl + "/").startsWith(origin + "/"));
  }
}
