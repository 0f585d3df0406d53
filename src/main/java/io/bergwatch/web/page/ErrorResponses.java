package io.bergwatch.web.page;

import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import io.bergwatch.web.AccessFilter;
import io.bergwatch.web.ApiException;
import io.quarkus.qute.TemplateInstance;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.time.Clock;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;

/** Answers every failed request with its cause and remedy: as a page for people, else as JSON. */
public class ErrorResponses {
  private static final Logger LOG = Logger.getLogger(ErrorResponses.class);

  private final Clock clock;

  ErrorResponses(Clock clock) {
    this.clock = clock;
  }

  @ServerExceptionMapper
  public Response answer(Exception failure, RoutingContext context) {
    ApiException refusal = explain(failure, context);
    Response.ResponseBuilder reply = Response.status(refusal.status());
    refusal.headers().forEach(reply::header);
    if (!AccessFilter.wantsPage(context)) {
      return reply.type(MediaType.APPLICATION_JSON).entity(Json.write(refusal.reply())).build();
    }
    PageContext frame = PageContext.bare(context, clock.instant());
    String advice = Text.sentence(refusal.reply().error().message());
    TemplateInstance page =
        switch (refusal.status()) {
          case 404 -> Templates.message(frame, "search", "Not found", advice);
          case 503 -> Templates.message(frame, "waiting", "Loading the lake", advice);
          case 500 -> Templates.message(frame, "warning", "Something went wrong", advice);
          default -> Templates.message(frame, "warning", "That address cannot be shown", advice);
        };
    return reply.type(PageResource.HTML).entity(page.render()).build();
  }

  private static ApiException explain(Exception failure, RoutingContext context) {
    if (failure instanceof ApiException refusal) {
      return refusal;
    }
    int status =
        failure instanceof WebApplicationException known ? known.getResponse().getStatus() : 500;
    String routes = " /api/v1/openapi.json lists the routes of the API.";
    if (status == 404) {
      return new ApiException(
          404, "no_such_route", "There is nothing at this address. Check its spelling;" + routes);
    }
    if (status == 405) {
      return new ApiException(
          405, "wrong_method", "This address does not take that method." + routes);
    }
    if (status < 500) {
      return new ApiException(
          status, "bad_request", "The address or a header does not fit this route." + routes);
    }
    LOG.errorf(
        failure, "Failed to answer %s %s", context.request().method(), context.normalizedPath());
    return new ApiException(
        500,
        "internal",
        "bergwatch failed to answer. Its log has the cause; please report this as a bug.");
  }
}
