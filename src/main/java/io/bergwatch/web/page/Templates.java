package io.bergwatch.web.page;

import io.bergwatch.evidence.report.Figures;
import io.bergwatch.evidence.report.PeriodReport;
import io.bergwatch.model.event.ExpectedChange;
import io.bergwatch.model.event.Snooze;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.web.api.Facets;
import io.bergwatch.web.api.IncidentList;
import io.bergwatch.web.api.IncidentReport;
import io.bergwatch.web.api.MonitorReport;
import io.bergwatch.web.api.Parameters;
import io.bergwatch.web.api.TableList;
import io.bergwatch.web.api.TableProfile;
import io.bergwatch.web.api.TableSummary;
import io.quarkus.qute.CheckedTemplate;
import io.quarkus.qute.TemplateInstance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pages in {@code templates/}. The build checks each against its parameters. */
@CheckedTemplate(basePath = "")
public final class Templates {
  /** The open or the resolved incidents, and the query that lists only those. */
  public record IncidentsSection(boolean open, Parameters query, IncidentList list) {
    public List<IncidentGroup> groups() {
      return IncidentGroup.of(list.incidents());
    }
  }

  static native TemplateInstance lake(PageContext context, Parameters query, TableList list);

  static native TemplateInstance table(
      PageContext context,
      TablePage page,
      TableProfile report,
      TableSummary table,
      @Nullable Neighbourhood lineage);

  static native TemplateInstance incidents(
      PageContext context,
      Parameters query,
      List<IncidentsSection> sections,
      Facets facets,
      List<IncidentKind> kinds,
      List<Snooze> snoozes,
      List<ExpectedChange> expected);

  static native TemplateInstance formerTable(
      PageContext context, String name, List<IncidentReport> incidents);

  static native TemplateInstance report(
      PageContext context,
      Parameters query,
      PeriodReport report,
      List<Figures> rows,
      List<ReportPage.Bar> bars,
      String scale);

  static native TemplateInstance monitor(PageContext context, MonitorReport monitor);

  static native TemplateInstance message(
      PageContext context, String symbol, String heading, String advice);

  static native TemplateInstance signIn(PageContext context);
}
