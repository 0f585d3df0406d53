package io.bergwatch.web.page;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.event.Snooze;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.web.ApiException;
import io.bergwatch.web.api.ExpectedChangeResource;
import io.bergwatch.web.api.Facets;
import io.bergwatch.web.api.IncidentQueries;
import io.bergwatch.web.api.IncidentReport;
import io.bergwatch.web.api.MonitorReport;
import io.bergwatch.web.api.Parameters;
import io.bergwatch.web.api.SelfCheck;
import io.bergwatch.web.api.SnoozeResource;
import io.bergwatch.web.api.TableList;
import io.bergwatch.web.api.TableProfile;
import io.bergwatch.web.api.TableQueries;
import io.bergwatch.web.page.Templates.IncidentsSection;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.UriInfo;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jboss.resteasy.reactive.ResponseHeader;
import org.jboss.resteasy.reactive.ResponseStatus;

@Path("/")
@Produces(PageResource.HTML)
public class PageResource {
  static final String HTML = "text/html; charset=utf-8";
  private static final String RESOLVED_PREVIEW_LIMIT = "20";

  private final TableQueries tables;
  private final IncidentQueries incidents;
  private final SnoozeResource snoozes;
  private final ExpectedChangeResource expected;
  private final SelfCheck selfCheck;
  private final Clock clock;

  PageResource(
      TableQueries tables,
      IncidentQueries incidents,
      SnoozeResource snoozes,
      ExpectedChangeResource expected,
      SelfCheck selfCheck,
      Clock clock) {
    this.expected = expected;
    this.tables = tables;
    this.incidents = incidents;
    this.snoozes = snoozes;
    this.selfCheck = selfCheck;
    this.clock = clock;
  }

  @GET
  public String lake(UriInfo uri, RoutingContext request) {
    Parameters query = Parameters.lenient(uri.getQueryParameters(), TableQueries.PARAMETERS);
    TableList list =
        tables.list(query.with("order", requireNonNullElse(query.text("order"), "worst")));

    return Templates.lake(context(request), query, list).render();
  }

  @GET
  @Path("tables/{table}")
  public String table(String table, UriInfo uri, RoutingContext request) {
    Timeline.Range range =
        Parameters.lenient(uri.getQueryParameters(), List.of("range"))
            .choice("range", Timeline.Range.class)
            .orElse(Timeline.Range.AUTO);
    if (!tables.isWatched(table)) {
      // Alerts link here, and outlast their table.
      List<IncidentReport> past =
          incidents.list(new Parameters(Map.of("table", table, "status", "all"))).incidents();
      if (!past.isEmpty()) {
        return Templates.formerTable(context(request), table, past).render();
      }
    }
    TableProfile report = tables.report(table);
    PageContext context = context(request);
    TablePage page = TablePage.of(report, range, context.now());
    return Templates.table(
            context, page, report, report.summary(), Neighbourhood.of(report, tables::stateOf))
        .render();
  }

  /** Without a status filter, shows the open incidents and the latest resolved ones. */
  @GET
  @Path("incidents")
  public String incidents(UriInfo uri, RoutingContext request) {
    Parameters query = Parameters.lenient(uri.getQueryParameters(), IncidentQueries.PARAMETERS);
    String status = requireNonNullElse(query.text("status"), "all");
    List<IncidentsSection> sections = new ArrayList<>();
    if (!status.equalsIgnoreCase("resolved")) {
      Parameters open = query.with("status", status.equalsIgnoreCase("all") ? "open" : status);
      sections.add(new IncidentsSection(true, open, incidents.list(open)));
    }
    if (!status.equalsIgnoreCase("open")) {
      Parameters resolved = query.with("status", "resolved");
      Parameters page =
          sections.isEmpty() ? resolved : resolved.with("limit", RESOLVED_PREVIEW_LIMIT);
      sections.add(new IncidentsSection(false, resolved, incidents.list(page)));
    }
    Facets facets = sections.get(0).list().facets();
    List<Snooze> active = snoozes.list().snoozes();
    return Templates.incidents(
            context(request),
            query,
            sections,
            facets,
            IncidentKinds.ALL,
            active,
            expected.list().expectedChanges())
        .render();
  }

  @GET
  @Path("monitor")
  public String monitor(RoutingContext request) {
    MonitorReport monitor = selfCheck.report();
    return Templates.monitor(PageContext.of(request, monitor), monitor).render();
  }

  /** The access filter shows this in place of a page that needs the token. */
  @GET
  @Path("sign-in")
  @ResponseStatus(401)
  @ResponseHeader(name = "WWW-Authenticate", value = ApiException.CHALLENGE)
  public String signIn(RoutingContext request) {
    return Templates.signIn(PageContext.empty(request, clock.instant())).render();
  }

  private PageContext context(RoutingContext request) {
    return PageContext.of(request, selfCheck.report());
  }
}
