package io.bergwatch.web;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.support.text.Digest;
import io.bergwatch.web.api.CommandSender;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.CookieParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.time.Clock;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Exchanges the token for a cookie, because a browser that follows a link cannot send a header. */
@Path("/session")
public class SessionResource {
  private final ConfigurationSource configuration;
  private final CommandSender commands;
  private final Clock clock;

  SessionResource(ConfigurationSource configuration, CommandSender commands, Clock clock) {
    this.commands = commands;
    this.configuration = configuration;
    this.clock = clock;
  }

  /** {@link AccessFilter} has already checked the token. */
  @POST
  public Response signIn(@HeaderParam("Origin") @Nullable String origin) {
    String token = configuration.current().api().token();
    if (token == null) {
      return Response.noContent().build();
    }
    return cookie(new Token(token).openSession(clock.instant()), Token.SESSION_LENGTH, origin);
  }

  /** Ends the session at every replica, so that a copy of the cookie is worth nothing. */
  @DELETE
  public Response signOut(
      @HeaderParam("Origin") @Nullable String origin,
      @CookieParam(AccessFilter.SESSION_COOKIE) @Nullable String session,
      RoutingContext request) {
    if (session != null && AccessFilter.isSignedIn(request)) {
      commands.endSession(Digest.of(session), Token.SESSION_LENGTH);
    }
    return cookie("", Duration.ZERO, origin);
  }

  /**
   * SameSite is Lax, so that a link in a chat message opens signed in. There is no Path, so the
   * cookie works under any prefix that a proxy adds.
   */
  private static Response cookie(String value, Duration maxAge, @Nullable String origin) {
    String secure = origin != null && origin.startsWith("https:") ? "; Secure" : "";
    String cookie =
        "%s=%s; Max-Age=%s; HttpOnly; SameSite=Lax%s"
            .formatted(AccessFilter.SESSION_COOKIE, value, maxAge.toSeconds(), secure);
    return Response.noContent().header("Set-Cookie", cookie).build();
  }
}
