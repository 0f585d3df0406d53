package io.bergwatch.web.page;

import io.bergwatch.evidence.report.Figures;
import io.bergwatch.evidence.report.ReportWords;
import io.quarkus.qute.TemplateExtension;

/** A report's figures in words, for its template. */
@TemplateExtension
public final class ReportFormats {
  private ReportFormats() {}

  static String title(Figures row) {
    return ReportWords.name(row);
  }

  static String freshWords(Figures row) {
    return ReportWords.share(row.freshShare());
  }

  static String staleWords(Figures row) {
    return ReportWords.span(row.seconds().stale());
  }

  static String upstreamWords(Figures row) {
    return ReportWords.span(row.seconds().staleUpstream());
  }

  static String notJudgedWords(Figures row) {
    return ReportWords.notJudged(row);
  }

  static String budgetWords(Figures row) {
    return ReportWords.budget(row);
  }

  static boolean overspent(Figures row) {
    return row.budgetLeft() != null && row.budgetLeft() < 0;
  }

  static String incidentWords(Figures row) {
    return ReportWords.incidents(row);
  }

  static String medianWords(Figures.Delay delay) {
    return ReportWords.span(delay.medianSeconds());
  }
}
