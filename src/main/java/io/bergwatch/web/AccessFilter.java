package io.bergwatch.web;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.query.ReadModel;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Digest;
import io.netty.util.NetUtil;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.InetAddress;
import java.time.Clock;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks access to every route, including those outside JAX-RS. */
@Singleton
public record AccessFilter(ConfigurationSource configuration, ReadModel model, Clock clock) {
  static final String SESSION_COOKIE = "bergwatch_session";
  private static final String SIGNED_IN = "bergwatch.signedIn";
  private static final String DEPTH = "bergwatch.depth";
  private static final int PRIORITY = 100;
  private static final String CONTENT_SECURITY_POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";
  private static final Map<String, String> SECURITY_HEADERS =
      Map.of(
          "Content-Security-Policy", CONTENT_SECURITY_POLICY,
          "X-Content-Type-Options", "nosniff",
          "Referrer-Policy", "same-origin",
          "Cross-Origin-Resource-Policy", "same-origin");

  public static boolean isSignedIn(RoutingContext context) {
    return context.get(SIGNED_IN, false);
  }

  /** The number of slashes in the path that the browser requested, before any reroute. */
  public static long depth(RoutingContext context) {
    return context.get(DEPTH, context.request().path().chars().filter(c -> c == '/').count());
  }

  /** Whether the client expects HTML rather than JSON. */
  public static boolean wantsPage(RoutingContext context) {
    String accept = requireNonNullElse(context.request().getHeader("Accept"), "");
    return accept.contains("text/html") && !context.normalizedPath().startsWith("/api/");
  }

  void register(@Observes Filters filters) {
    filters.register(this::filter, PRIORITY);
  }

  private void filter(RoutingContext context) {
    HttpServerResponse response = context.response();
    SECURITY_HEADERS.forEach(response::putHeader);
    Configuration current = configuration.current();
    AccessPolicy policy = new AccessPolicy(current.api(), current.externalUrl());
    AccessRequest call = accessRequest(context);
    if (!call.path().startsWith("/assets/")) {
      response.putHeader("Cache-Control", "no-store");
    }
    context.put(SIGNED_IN, policy.isSignedIn(call, clock.instant()));
    ApiException denial = policy.check(call, clock.instant()).orElse(null);
    if (denial == null) {
      context.next();
    } else if (denial.status() == 401
        && !model.caughtUp()
        && context.request().getCookie(SESSION_COOKIE) != null) {
      refuse(response, ApiException.catchingUp());
    } else if (denial.status() == 401 && call.isRead() && wantsPage(context)) {
      // Not a redirect: the browser keeps the URL of the alert, and reloads it after sign-in.
      context.put(DEPTH, depth(context)).reroute("/sign-in");
    } else {
      refuse(response, denial);
    }
  }

  private static void refuse(HttpServerResponse response, ApiException denial) {
    denial.headers().forEach(response::putHeader);
    response.setStatusCode(denial.status()).putHeader("Content-Type", "application/json");
    response.end(Json.write(denial.reply()));
  }

  private AccessRequest accessRequest(RoutingContext context) {
    HttpServerRequest request = context.request();
    Map<String, String> headers = new HashMap<>();
    request.headers().forEach((name, value) -> headers.put(name.toLowerCase(Locale.ROOT), value));
    HostAndPort authority = request.authority();
    if (authority != null) {
      headers.putIfAbsent(
          "host", authority.host() + (authority.port() < 0 ? "" : ":" + authority.port()));
    }
    Cookie session = request.getCookie(SESSION_COOKIE);
    return new AccessRequest(
        request.method().name(),
        context.normalizedPath(),
        isLoopback(request.connection().remoteAddress()),
        headers,
        session == null || hasEnded(session.getValue()) ? null : session.getValue());
  }

  /** Until the replica is ready it cannot tell, and takes no session. */
  private boolean hasEnded(String session) {
    return !model.caughtUp() || model.endedSessions().sessions().containsKey(Digest.of(session));
  }

  /** Uses the address of the connection, because a header can override that of the request. */
  private static boolean isLoopback(@Nullable SocketAddress peer) {
    InetAddress address =
        peer == null || peer.hostAddress() == null
            ? null
            : NetUtil.createInetAddressFromIpAddressString(peer.hostAddress());
    return address != null && address.isLoopbackAddress();
  }
}
