package io.bergwatch.cli.check;

import io.bergwatch.cli.options.GateOutput.Case;
import io.bergwatch.cli.options.GateOutput.Outcome;
import io.bergwatch.model.table.TableName;
import java.util.ArrayList;
import java.util.List;

/** A check as test cases, of which one fails whenever its exit status is not 0. */
final class CheckCases {
  static final String MISSING = "is required, and does not exist";

  private CheckCases() {}

  static List<Case> of(
      ReportText text, List<TableName> missing, List<String> unchecked, boolean inconclusive) {
    List<Case> cases = new ArrayList<>();
    for (TableReport table : text.report().tables()) {
      Outcome outcome =
          Report.ruleBroken(table)
              ? Outcome.FAILED
              : Report.inconclusive(table) ? Outcome.INCONCLUSIVE : Outcome.PASSED;
      List<String> notes = text.notes(table);
      cases.add(
          new Case(
              table.table().toString(),
              outcome,
              notes.isEmpty() && outcome != Outcome.PASSED ? List.of(table.state().words()) : notes,
              table.contract() != null && table.contract().broken()
                  ? table.contract().file()
                  : null));
    }
    missing.forEach(
        table ->
            cases.add(new Case(table.toString(), Outcome.FAILED, List.of("it " + MISSING), null)));
    text.report()
        .unlisted()
        .forEach(
            catalog ->
                cases.add(
                    new Case(
                        "catalog " + catalog.catalog(),
                        Outcome.INCONCLUSIVE,
                        List.of(catalog.error().message()),
                        null)));
    unchecked.forEach(
        warning -> cases.add(new Case("contracts", Outcome.INCONCLUSIVE, List.of(warning), null)));
    if (inconclusive && cases.stream().allMatch(each -> each.outcome() == Outcome.PASSED)) {
      cases.add(
          new Case(
              "tables",
              Outcome.INCONCLUSIVE,
              List.of("Not every table that was asked for was found."),
              null));
    }
    return cases;
  }
}
