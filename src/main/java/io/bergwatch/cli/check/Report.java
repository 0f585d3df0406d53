package io.bergwatch.cli.check;

import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.upkeep.Advice;
import io.bergwatch.signal.freshness.Verdict;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What {@code check} found; as JSON, its output.
 *
 * @param unlisted catalogs whose tables are missing from the report, in whole or in part
 */
public record Report(List<TableReport> tables, List<LakeScan.Unlisted> unlisted) {
  /** The tables of a survey, with advice that only a look at all of them could give. */
  public static Report of(LakeScan.Result<TableReport> survey, Map<TableName, Advice> advice) {
    return new Report(
        survey.tables().stream()
            .map(
                table ->
                    Optional.ofNullable(advice.get(table.table())).map(table::with).orElse(table))
            .toList(),
        survey.unlisted());
  }

  /** Whether something could not be read or judged. A check of no table at all proves nothing. */
  public boolean inconclusive() {
    return tables.isEmpty()
        || !unlisted.isEmpty()
        || tables.stream()
            .anyMatch(
                table ->
                    table.state() == CheckState.UNREADABLE
                        || table.state() == CheckState.UNKNOWN
                        || (table.contract() != null && table.contract().differences() == null)
                        || (table.freshness() != null
                            && table.freshness().verdict() == Verdict.UNKNOWN));
  }

  public boolean ruleBroken() {
    return tables.stream()
        .anyMatch(
            table -> table.state() == CheckState.CONTRACT_BROKEN || !table.findings().isEmpty());
  }
}
