package io.bergwatch.web.page;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bergwatch.evidence.report.Figures;
import io.bergwatch.evidence.report.PeriodReport;
import io.bergwatch.evidence.report.ReportQuery;
import io.bergwatch.support.text.Text;
import io.bergwatch.web.api.Parameters;
import io.bergwatch.web.api.ReportResource;
import io.bergwatch.web.api.SelfCheck;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.UriInfo;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

@Path("/reports")
@Produces(PageResource.HTML)
public class ReportPage {
  /** One day's column of the chart. Its parts lie on each other. */
  public record Bar(Figures day, int x, double stale, double upstream, double notJudged) {
    public double upstreamTop() {
      return stale + upstream;
    }

    Bar times(double factor) {
      return new Bar(day, x, factor * stale, factor * upstream, factor * notJudged);
    }
  }

  private static final int MAX_ROWS = 200;

  private final ReportResource reports;
  private final SelfCheck selfCheck;

  /** An open page asks every few seconds, and the evidence changes every few minutes. */
  private final Cache<Parameters, PeriodReport> recent =
      Caffeine.newBuilder().maximumSize(4).expireAfterWrite(Duration.ofSeconds(30)).build();

  ReportPage(ReportResource reports, SelfCheck selfCheck) {
    this.reports = reports;
    this.selfCheck = selfCheck;
  }

  @GET
  public String page(UriInfo uri, RoutingContext request) {
    Parameters query = Parameters.lenient(uri.getQueryParameters(), ReportQuery.PARAMETERS);
    PeriodReport report = recent.get(query, reports::report);
    List<Bar> shares = bars(report.trend());
    double highest =
        Math.max(
            0.01,
            shares.stream()
                .mapToDouble(bar -> bar.upstreamTop() + bar.notJudged())
                .max()
                .orElse(0));
    return Templates.report(
            PageContext.of(request, selfCheck.report()),
            query,
            report,
            report.rows().stream().limit(MAX_ROWS).toList(),
            shares.stream().map(bar -> bar.times(100 / highest)).toList(),
            Text.percent(highest))
        .render();
  }

  /** The time that was not fresh, as a share of each day's. */
  private static List<Bar> bars(List<Figures> days) {
    return IntStream.range(0, days.size())
        .mapToObj(
            x -> {
              Figures.Seconds time = days.get(x).seconds();
              double all =
                  Math.max(
                      1, time.fresh() + time.stale() + time.staleUpstream() + time.notJudged());
              return new Bar(
                  days.get(x),
                  x,
                  time.stale() / all,
                  time.staleUpstream() / all,
                  time.notJudged() / all);
            })
        .toList();
  }
}
