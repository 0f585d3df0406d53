package io.bergwatch.web.api;

import io.bergwatch.evidence.report.EvidenceReader;
import io.bergwatch.evidence.report.PeriodReport;
import io.bergwatch.evidence.report.ReportCsv;
import io.bergwatch.evidence.report.ReportQuery;
import io.bergwatch.evidence.store.EvidenceException;
import io.bergwatch.web.ApiException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;

@Path("/api/v1/reports")
public class ReportResource {
  private enum Format {
    JSON,
    CSV
  }

  private static final List<String> PARAMETERS =
      Stream.concat(ReportQuery.PARAMETERS.stream(), Stream.of("format")).toList();

  private final EvidenceReader evidence;
  private final Clock clock;

  ReportResource(EvidenceReader evidence, Clock clock) {
    this.evidence = evidence;
    this.clock = clock;
  }

  @GET
  @Path("freshness")
  public Response freshness(UriInfo uri) {
    Parameters parameters = Parameters.strict(uri.getQueryParameters(), PARAMETERS);
    Format format = parameters.choice("format", Format.class).orElse(Format.JSON);
    PeriodReport report = report(parameters);
    if (format == Format.JSON) {
      return Response.ok(report, MediaType.APPLICATION_JSON_TYPE).build();
    }
    return Response.ok(ReportCsv.of(report), "text/csv; charset=utf-8")
        .header(
            HttpHeaders.CONTENT_DISPOSITION,
            "attachment; filename=freshness-%s-%s.csv"
                .formatted(report.firstDay(), report.lastDay()))
        .build();
  }

  public PeriodReport report(Parameters parameters) {
    ReportQuery query =
        ApiException.ifInvalid(() -> ReportQuery.parse(parameters.values(), clock.instant()));
    try {
      return evidence.report(query);
    } catch (EvidenceException e) {
      throw evidence.isOn()
          ? unavailable(e)
          : ApiException.notFound("no_evidence", String.valueOf(e.getMessage()));
    }
  }

  static ApiException unavailable(EvidenceException cause) {
    return new ApiException(503, "evidence_unavailable", String.valueOf(cause.getMessage()));
  }
}
