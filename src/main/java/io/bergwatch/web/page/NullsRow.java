package io.bergwatch.web.page;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.incident.Finding;
import io.bergwatch.signal.nulls.NullsReport;
import io.bergwatch.signal.nulls.NullsSignal;
import io.bergwatch.support.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One column's share of nulls over the recent loads.
 *
 * @param reported whether a finding names the column
 */
public record NullsRow(String column, String share, boolean reported, List<Bar> bars) {
  /** One load, in pixels. A load without a count has none. */
  public record Bar(int x, int y, int height, String title) {}

  private static final int MAX_ROWS = 200;
  private static final int BAR_STEP = 7;
  private static final int HEIGHT = 20;

  /** The reported columns first, and then those with the most nulls. */
  static List<NullsRow> of(NullsReport report, List<Finding> findings) {
    Map<String, Double> newest = requireNonNullElse(report.shares(), Map.of());
    List<NullsReport.LoadShares> loads = requireNonNullElse(report.loads(), List.of());
    Set<String> reported =
        findings.stream()
            .flatMap(
                finding ->
                    finding.evidence() instanceof NullsSignal.NullColumns nulls
                        ? nulls.columns().stream()
                        : Stream.empty())
            .map(NullsSignal.NullColumn::path)
            .collect(toSet());
    return newest.entrySet().stream()
        .sorted(
            comparing((Map.Entry<String, Double> column) -> !reported.contains(column.getKey()))
                .thenComparing(column -> -column.getValue()))
        .limit(MAX_ROWS)
        .map(
            column ->
                new NullsRow(
                    column.getKey(),
                    Text.percent(column.getValue()),
                    reported.contains(column.getKey()),
                    bars(column.getKey(), loads)))
        .toList();
  }

  private static List<Bar> bars(String column, List<NullsReport.LoadShares> loads) {
    List<Bar> bars = new ArrayList<>();
    for (int index = 0; index < loads.size(); index++) {
      NullsReport.LoadShares load = loads.get(index);
      Double share = load.shares().get(column);
      if (share != null) {
        int height = 1 + (int) Math.round(share * (HEIGHT - 1));
        bars.add(
            new Bar(
                index * BAR_STEP,
                HEIGHT - height,
                height,
                "%s: %s of %s"
                    .formatted(
                        Text.time(load.at()),
                        Text.percent(share),
                        Text.count(load.rows(), "row"))));
      }
    }
    return bars;
  }
}
