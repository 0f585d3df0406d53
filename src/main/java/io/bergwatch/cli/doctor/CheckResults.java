package io.bergwatch.cli.doctor;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.text.Text;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Sums up one check over the tables that were tried, so that a shared fault is reported once. */
final class CheckResults {
  private final Set<TableName> tried = new HashSet<>();
  private final Set<TableName> failed = new HashSet<>();
  private final Map<String, Diagnosis.Fault> faults = new TreeMap<>();
  private Support worst = Support.NOT_NEEDED;

  void works(TableName table) {
    note(table, Support.SUPPORTED);
  }

  void warns(TableName table, String code, String message) {
    note(table, Support.WARNING);
    add(table, code, message);
  }

  void warns(TableName table, Problem problem) {
    warns(table, Text.code(problem.code()), problem.message());
  }

  void fails(TableName table, Problem problem) {
    note(table, Support.UNSUPPORTED);
    failed.add(table);
    add(table, Text.code(problem.code()), problem.message());
  }

  private void note(TableName table, Support support) {
    tried.add(table);
    worst = Collections.max(List.of(worst, support));
  }

  private void add(TableName table, String code, String message) {
    faults.merge(
        code,
        new Diagnosis.Fault(code, 1, table, message),
        (first, next) ->
            new Diagnosis.Fault(code, first.tables() + 1, first.example(), first.message()));
  }

  /** The summary begins with {@code subject}. */
  Diagnosis diagnosis(String catalog, Check check, String subject) {
    String count = Text.count(tried.size(), "table");
    String summary =
        failed.isEmpty()
            ? count + " tried"
            : "fails for " + failed.size() + " of " + count + " tried";
    return new Diagnosis(
        catalog,
        check,
        worst,
        tried.isEmpty() ? "no table tried has a use for it" : subject + summary,
        List.copyOf(faults.values()));
  }
}
