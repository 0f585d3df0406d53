package io.bergwatch.cli.check;

import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.upkeep.Advice;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.Lists;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What {@code check} found; as JSON, its output.
 *
 * @param unlisted catalogs whose tables are missing from the report, in whole or in part
 */
public record Report(List<TableReport> tables, List<LakeScan.Unlisted> unlisted) {
  /** Adds the advice that comes from comparing tables with each other. */
  public static Report of(LakeScan.Result<TableReport> scan, Map<TableName, Advice> advice) {
    return new Report(
        scan.tables().stream().map(table -> add(table, advice.get(table.table()))).toList(),
        scan.unlisted());
  }

  private static TableReport add(TableReport table, @Nullable Advice advice) {
    return advice == null
        ? table
        : TableReportBuilder.from(table)
            .withUpkeep(Lists.append(table.upkeep(), advice, Integer.MAX_VALUE));
  }

  /** Whether something could not be read or judged. A check of no table at all proves nothing. */
  public boolean inconclusive() {
    return tables.isEmpty()
        || !unlisted.isEmpty()
        || tables.stream().anyMatch(Report::inconclusive);
  }

  static boolean inconclusive(TableReport table) {
    return table.state() == CheckState.UNREADABLE
        || table.state() == CheckState.UNKNOWN
        || (table.contract() != null && table.contract().differences() == null)
        || (table.eventTime() != null && table.eventTime().verdict() == Verdict.UNKNOWN)
        || (table.freshness() != null && table.freshness().verdict() == Verdict.UNKNOWN);
  }

  public boolean ruleBroken() {
    return tables.stream().anyMatch(Report::ruleBroken);
  }

  static boolean ruleBroken(TableReport table) {
    return table.state() == CheckState.CONTRACT_BROKEN || !table.findings().isEmpty();
  }
}
