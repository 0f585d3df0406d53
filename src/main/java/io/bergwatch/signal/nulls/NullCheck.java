package io.bergwatch.signal.nulls;

import static java.util.Comparator.naturalOrder;

import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.manifest.Load;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.nulls.NullHistory.Sample;
import io.bergwatch.signal.nulls.NullsSignal.NullColumn;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Judges a table's recent loads by its rule, and says what is wrong. */
record NullCheck(NullsRule rule, NullHistory history, ManifestFacts facts) {
  private record Found(NullColumn column, Instant since) {}

  Assessment assess(Severity severity) {
    if (facts.loadsProblem() != null) {
      return unknown(facts.loadsProblem().message());
    }
    Map<Integer, String> watched = rule.select(facts.columns());
    List<Found> found = new ArrayList<>();
    new TreeMap<>(watched).forEach((fieldId, path) -> check(fieldId, path).ifPresent(found::add));
    if (!found.isEmpty()) {
      return new Assessment.Unhealthy(finding(found, severity));
    }
    return unknownBecause(watched).map(NullCheck::unknown).orElse(Assessment.HEALTHY);
  }

  private Optional<Found> check(int fieldId, String path) {
    List<Sample> samples = history.samples(fieldId, rule.minRows());
    if (samples.isEmpty() || history.accepted().contains(fieldId)) {
      return Optional.empty();
    }
    Optional<Instant> since =
        rule.maxSharePercent() == null
            ? Optional.ofNullable(history.emptied().get(fieldId))
            : samples.stream()
                .takeWhile(sample -> NullHistory.isTooHigh(sample, rule))
                .map(Sample::at)
                .min(naturalOrder());
    return since.map(
        time ->
            new Found(
                new NullColumn(fieldId, path, samples.get(0).nulls(), samples.get(0).rows()),
                time));
  }

  private Optional<String> unknownBecause(Map<Integer, String> watched) {
    for (String name : rule.columns()) {
      if (Spelling.find(name, watched.values()).isEmpty()) {
        return Optional.of(
            "the table has no column `%s` outside lists and maps. Correct nulls.columns"
                .formatted(name));
      }
    }
    Load newest = history.newest().orElse(null);
    if (newest == null) {
      return facts.snapshotId() == null
          ? Optional.empty()
          : Optional.of(
              "none of its snapshots is a load. They are known again after the next load");
    }
    // A column that was emptied and then loses its counts has not recovered.
    for (var column : watched.entrySet()) {
      boolean needed = !rule.columns().isEmpty() || history.emptied().containsKey(column.getKey());
      if (needed && !newest.nulls().containsKey(column.getKey())) {
        return Optional.of(
            "the newest load has no count for `%1$s`. Set the table property `write.metadata.metrics.column.%1$s` to counts"
                .formatted(column.getValue()));
      }
      if (history.emptied().containsKey(column.getKey()) && rule.maxSharePercent() == null) {
        return Optional.of(
            "the recent loads are too small to show whether `%s` is filled again. Lower nulls.min-rows"
                .formatted(column.getValue()));
      }
    }
    return Collections.disjoint(watched.keySet(), newest.nulls().keySet())
        ? Optional.of(
            "the newest load has no counts. Set the table property `write.metadata.metrics.default` to counts")
        : Optional.empty();
  }

  private static Assessment unknown(String reason) {
    return new Assessment.Unknown("its nulls are unknown: " + reason);
  }

  private Finding finding(List<Found> found, Severity severity) {
    List<NullColumn> columns = found.stream().map(Found::column).toList();
    String shares =
        Text.firstFew(
            columns.stream()
                .map(
                    column ->
                        "`%s` (%s)"
                            .formatted(
                                column.path(),
                                Text.percent((double) column.nulls() / column.rows())))
                .toList());
    String rows = Text.count(columns.get(0).rows(), "row");
    String summary =
        rule.maxSharePercent() == null
            ? "%s that used to be filled arrived null in the last %s: %s"
                .formatted(Text.count(columns.size(), "column"), rows, shares)
            : "more than %s%% nulls in the last %s: %s"
                .formatted(rule.maxSharePercent().toPlainString(), rows, shares);
    return new Finding(
        NullsSignal.KIND,
        severity,
        summary,
        "Look for a field that was renamed or dropped upstream. If the nulls are intended, accept them.",
        new NullsSignal.NullColumns(columns),
        found.stream().map(Found::since).min(naturalOrder()).orElseThrow());
  }
}
