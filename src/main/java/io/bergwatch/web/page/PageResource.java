package io.bergwatch.web.page;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.web.ApiException;
import io.bergwatch.web.api.IncidentQueries;
import io.bergwatch.web.api.MonitorReport;
import io.bergwatch.web.api.Parameters;
import io.bergwatch.web.api.SelfCheck;
import io.bergwatch.web.api.SnoozeResource;
import io.bergwatch.web.api.TableList;
import io.bergwatch.web.api.TableProfile;
import io.bergwatch.web.api.TableQueries;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.UriInfo;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/")
@Produces(PageResource.HTML)
public class PageResource {
  static final String HTML = "text/html; charset=utf-8";
  private static final String RESOLVED_AT_FIRST = "20";

  private final TableQueries tables;
  private final IncidentQueries incidents;
  private final SnoozeResource snoozes;
  private final SelfCheck selfCheck;
  private final Clock clock;

  PageResource(
      TableQueries tables,
      IncidentQueries incidents,
      SnoozeResource snoozes,
      SelfCheck selfCheck,
      Clock clock) {
    this.tables = tables;
    this.incidents = incidents;
    this.snoozes = snoozes;
    this.selfCheck = selfCheck;
    this.clock = clock;
  }

  @GET
  public String lake(UriInfo uri, RoutingContext context) {
    Parameters query = Parameters.lenient(uri.getQueryParameters(), TableQueries.PARAMETERS);
    TableList list =
        tables.list(query.with("order", requireNonNullElse(query.text("order"), "worst")));

    return Templates.lake(PageContext.of(context, selfCheck.report()), query, list).render();
  }

  @GET
  @Path("tables/{table}")
  public String table(@PathParam("table") String name, UriInfo uri, RoutingContext context) {
    Timeline.Range range =
        Parameters.lenient(uri.getQueryParameters(), List.of("range"))
            .choice("range", Timeline.Range.class)
            .orElse(Timeline.Range.AUTO);
    TableProfile report = tables.report(name);
    PageContext frame = PageContext.of(context, selfCheck.report());
    return Templates.table(
            frame, TablePage.of(report, range, frame.now()), report, report.summary())
        .render();
  }

  /** The open ones and the last few resolved, unless a status is asked for. */
  @GET
  @Path("incidents")
  public String incidents(UriInfo uri, RoutingContext context) {
    Parameters query = Parameters.lenient(uri.getQueryParameters(), IncidentQueries.PARAMETERS);
    String status = requireNonNullElse(query.text("status"), "all");
    List<IncidentsSection> sections = new ArrayList<>();
    if (!status.equalsIgnoreCase("resolved")) {
      Parameters open = query.with("status", status.equalsIgnoreCase("all") ? "open" : status);
      sections.add(new IncidentsSection(true, open, incidents.list(open)));
    }
    if (!status.equalsIgnoreCase("open")) {
      Parameters resolved = query.with("status", "resolved");
      Parameters page = sections.isEmpty() ? resolved : resolved.with("limit", RESOLVED_AT_FIRST);
      sections.add(new IncidentsSection(false, resolved, incidents.list(page)));
    }
    return Templates.incidents(
            PageContext.of(context, selfCheck.report()),
            query,
            sections,
            sections.get(0).list().facets(),
            IncidentKinds.ALL,
            snoozes.list().snoozes())
        .render();
  }

  @GET
  @Path("monitor")
  public String monitor(RoutingContext context) {
    MonitorReport monitor = selfCheck.report();
    return Templates.monitor(PageContext.of(context, monitor), monitor).render();
  }

  /** The access filter shows this in place of a page that needs the token. */
  @GET
  @Path("sign-in")
  public RestResponse<String> signIn(RoutingContext context) {
    return RestResponse.ResponseBuilder.create(
            RestResponse.Status.UNAUTHORIZED,
            Templates.signIn(PageContext.bare(context, clock.instant())).render())
        .header("WWW-Authenticate", ApiException.CHALLENGE)
        .build();
  }
}
