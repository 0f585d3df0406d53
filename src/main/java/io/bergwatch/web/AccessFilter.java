package io.bergwatch.web;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.support.json.Json;
import io.netty.util.NetUtil;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.http.Cookie;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import jakarta.ws.rs.core.MediaType;
import java.net.InetAddress;
import java.time.Clock;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Stands before every route, those outside JAX-RS too, such as {@code /metrics}. */
@Singleton
public final class AccessFilter {
  static final String SESSION_COOKIE = "bergwatch_session";
  private static final String SIGNED_IN = "bergwatch.signedIn";
  private static final String DEPTH = "bergwatch.depth";
  private static final int PRIORITY = 100;
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src"
              + " 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "same-origin",
          "Cross-Origin-Resource-Policy",
          "same-origin");

  private final ConfigurationSource configuration;
  private final Clock clock;

  AccessFilter(ConfigurationSource configuration, Clock clock) {
    this.configuration = configuration;
    this.clock = clock;
  }

  /** Whether the request is from a browser with a session. */
  public static boolean isSignedIn(RoutingContext context) {
    return context.get(SIGNED_IN, false);
  }

  /** How many slashes the path has that the browser asked for. */
  public static long depth(RoutingContext context) {
    return context.get(DEPTH, context.request().path().chars().filter(c -> c == '/').count());
  }

  /** Whether a person is asking for a page, as opposed to a program asking for data. */
  public static boolean wantsPage(RoutingContext context) {
    String accept = requireNonNullElse(context.request().getHeader("Accept"), "");
    return accept.contains("text/html") && !context.normalizedPath().startsWith("/api/");
  }

  void register(@Observes Filters filters) {
    filters.register(this::filter, PRIORITY);
  }

  private void filter(RoutingContext context) {
    HEADERS.forEach(context.response()::putHeader);
    Configuration current = configuration.current();
    AccessPolicy gate = new AccessPolicy(current.api(), current.externalUrl());
    AccessRequest call = describe(context);
    if (!call.path().startsWith("/assets/")) {
      context.response().putHeader("Cache-Control", "no-store");
    }
    context.put(SIGNED_IN, gate.isSignedIn(call, clock.instant()));
    ApiException refusal = gate.check(call, clock.instant()).orElse(null);
    if (refusal == null) {
      context.next();
    } else if (refusal.status() == 401 && call.reads() && wantsPage(context)) {
      // The browser keeps the address of the alert's link, and loads it again once signed in.
      context.put(DEPTH, depth(context)).reroute("/sign-in");
    } else {
      refusal.headers().forEach(context.response()::putHeader);
      context
          .response()
          .setStatusCode(refusal.status())
          .putHeader("Content-Type", MediaType.APPLICATION_JSON)
          .end(Json.write(refusal.reply()));
    }
  }

  private static AccessRequest describe(RoutingContext context) {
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
        session == null ? null : session.getValue());
  }

  /** Goes by the connection itself: the request's own idea of its peer can come from a header. */
  private static boolean isLoopback(@Nullable SocketAddress peer) {
    InetAddress address =
        peer == null || peer.hostAddress() == null
            ? null
            : NetUtil.createInetAddressFromIpAddressString(peer.hostAddress());
    return address != null && address.isLoopbackAddress();
  }
}
