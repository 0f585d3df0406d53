package io.bergwatch.signal.nulls;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.manifest.Load;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The nulls in a table's recent loads. The field names are public API.
 *
 * @param shares in the newest load, from 0 to 1, by column; null where the table's history is not
 *     at hand, as in a list of tables
 * @param loads oldest first; null in the same case
 */
@SchemaName("NullsReport")
public record NullsReport(
    @Nullable Map<String, Double> shares,
    @Nullable String unknownBecause,
    @Nullable List<LoadShares> loads) {
  /** A column without a count in that load is left out. */
  @SchemaName("NullsReport.Load")
  public record LoadShares(String snapshotId, Instant at, long rows, Map<String, Double> shares) {}

  /** Null for a table with no such rule. */
  public static @Nullable NullsReport of(TableStatus table, @Nullable TableDetails details) {
    NullsSignal.Measurement measurement = table.measurement(NullsSignal.Measurement.KEY);
    if (measurement == null) {
      return null;
    }
    ManifestScan scan = details == null ? null : details.state(ManifestScan.KEY);
    NullsRule rule = details == null ? null : details.policy().rule(NullsRule.KEY);
    if (details == null
        || scan == null
        || scan.facts() == null
        || rule == null
        || scan.facts().loadsProblem() != null) {
      return new NullsReport(null, measurement.unknownBecause(), null);
    }
    Map<Integer, String> columns = rule.select(scan.facts().columns());
    List<LoadShares> loads =
        requireNonNullElse(details.state(NullHistory.KEY), NullHistory.NONE).loads().stream()
            .map(load -> sharesOf(load, columns))
            .toList();
    return new NullsReport(
        loads.isEmpty() ? Map.of() : loads.get(loads.size() - 1).shares(),
        measurement.unknownBecause(),
        loads);
  }

  private static LoadShares sharesOf(Load load, Map<Integer, String> columns) {
    Map<String, Double> shares = new LinkedHashMap<>();
    columns.forEach(
        (fieldId, path) -> {
          Long nulls = load.nulls().get(fieldId);
          if (nulls != null) {
            shares.put(path, (double) nulls / load.rows());
          }
        });
    return new LoadShares(load.snapshotId(), load.at(), load.rows(), shares);
  }
}
