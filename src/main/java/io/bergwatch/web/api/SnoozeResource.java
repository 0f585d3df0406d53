package io.bergwatch.web.api;

import io.bergwatch.model.event.Snooze;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import java.time.Instant;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/api/v1/snoozes")
@Produces(MediaType.APPLICATION_JSON)
public class SnoozeResource {
  private final CommandSender operator;

  SnoozeResource(CommandSender operator) {
    this.operator = operator;
  }

  @GET
  public SnoozeList list() {
    return new SnoozeList(operator.snoozes());
  }

  @POST
  public RestResponse<Snooze> begin(HttpHeaders headers, InputStream body) {
    Requests.SnoozePattern request =
        RequestBodies.read(Requests.SnoozePattern.class, headers, body);
    Instant now = operator.now();
    return reply(
        operator.snooze(
            new Snooze(
                Requests.pattern(request.pattern()),
                now,
                Requests.end(request.until(), request.duration(), now),
                Requests.note(request.note()))));
  }

  @DELETE
  @Path("{pattern}")
  public RestResponse<Snooze> end(@PathParam("pattern") String pattern) {
    return reply(operator.endSnooze(Requests.pattern(pattern)));
  }

  private static RestResponse<Snooze> reply(CommandSender.Result<Snooze> result) {
    return result.applied()
        ? RestResponse.ok(result.value())
        : RestResponse.accepted(result.value());
  }
}
