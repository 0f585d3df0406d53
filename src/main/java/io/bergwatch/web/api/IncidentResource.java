package io.bergwatch.web.api;

import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.web.ApiException;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.io.InputStream;
import java.time.Instant;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/api/v1/incidents")
@Produces(MediaType.APPLICATION_JSON)
public class IncidentResource {
  private final StatusLookup lake;
  private final IncidentQueries incidents;
  private final CommandSender operator;

  IncidentResource(StatusLookup lake, IncidentQueries incidents, CommandSender operator) {
    this.lake = lake;
    this.incidents = incidents;
    this.operator = operator;
  }

  @GET
  public IncidentList list(UriInfo uri) {
    return incidents.list(Parameters.strict(uri.getQueryParameters(), IncidentQueries.PARAMETERS));
  }

  @GET
  @Path("{id}")
  public IncidentReport get(@PathParam("id") String id) {
    return incidents.report(lake.incident(id));
  }

  @POST
  @Path("{id}/acknowledge")
  public RestResponse<IncidentReport> acknowledge(
      @PathParam("id") String id, HttpHeaders headers, InputStream body) {
    return decide(
        id, Action.Kind.ACKNOWLEDGE, RequestBodies.read(Requests.Decision.class, headers, body));
  }

  @POST
  @Path("{id}/accept")
  public RestResponse<IncidentReport> accept(
      @PathParam("id") String id, HttpHeaders headers, InputStream body) {
    return decide(
        id, Action.Kind.ACCEPT, RequestBodies.read(Requests.Decision.class, headers, body));
  }

  @POST
  @Path("{id}/snooze")
  public RestResponse<IncidentReport> snooze(
      @PathParam("id") String id, HttpHeaders headers, InputStream body) {
    Requests.SnoozeIncident request =
        RequestBodies.read(Requests.SnoozeIncident.class, headers, body);
    Instant now = operator.now();
    Instant until = Requests.end(request.until(), request.duration(), now);
    return act(
        id,
        request.sequence(),
        new Action(Action.Kind.SNOOZE, now, Requests.note(request.note()), until));
  }

  @DELETE
  @Path("{id}/snooze")
  public RestResponse<IncidentReport> endSnooze(@PathParam("id") String id) {
    Instant now = operator.now();
    Instant until = lake.incident(id).snoozedUntil();
    if (until == null || !until.isAfter(now)) {
      throw new ApiException(
          404, "no_such_snooze", "This incident is not snoozed, so there is nothing to end.");
    }
    return act(id, null, new Action(Action.Kind.SNOOZE, now, "", now));
  }

  private RestResponse<IncidentReport> decide(
      String id, Action.Kind kind, Requests.Decision request) {
    return act(
        id,
        request.sequence(),
        new Action(kind, operator.now(), Requests.note(request.note()), null));
  }

  private RestResponse<IncidentReport> act(String id, @Nullable Integer sequence, Action action) {
    CommandSender.Result<Incident> result = operator.act(id, sequence, action);
    IncidentReport report = incidents.report(result.value());
    return result.applied() ? RestResponse.ok(report) : RestResponse.accepted(report);
  }
}
