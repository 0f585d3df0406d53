package io.bergwatch.cli.doctor;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.eventtime.EventTimeReport;
import io.bergwatch.signal.nulls.NullsReport;
import io.bergwatch.support.text.Text;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks the signals that read manifests, by the tables whose rules ask for them. */
final class ManifestChecks {
  private final Map<Check, CheckResults> results = new EnumMap<>(Check.class);

  /** None for a signal that no table tried has a rule for. */
  List<Diagnosis> diagnoses(String catalog) {
    return results.entrySet().stream()
        .map(each -> each.getValue().diagnosis(catalog, each.getKey(), ""))
        .toList();
  }

  void add(TableResult result) {
    ManifestScan scan = result.details().state(ManifestScan.KEY);
    if (scan == null || scan.facts() == null) {
      return;
    }
    EventTimeReport time =
        EventTimeReport.of(result.status(), result.details(), true, result.poll().finishedAt());
    if (time != null) {
      add(
          Check.EVENT_TIME,
          result.table(),
          scan.facts().timesProblem(),
          time.bound() == NewestTime.Bound.UNKNOWN ? "no_event_time" : "no_verdict",
          time.unknownBecause());
    }
    NullsReport nulls = NullsReport.of(result.status(), result.details());
    if (nulls != null) {
      add(
          Check.NULLS,
          result.table(),
          scan.facts().loadsProblem(),
          "no_null_counts",
          nulls.unknownBecause());
    }
  }

  private void add(
      Check check,
      TableName table,
      @Nullable Problem problem,
      String code,
      @Nullable String unknownBecause) {
    CheckResults outcome = results.computeIfAbsent(check, any -> new CheckResults());
    if (problem != null) {
      outcome.fails(table, problem);
    } else if (unknownBecause != null) {
      outcome.warns(table, code, Text.sentence(unknownBecause));
    } else {
      outcome.works(table);
    }
  }
}
