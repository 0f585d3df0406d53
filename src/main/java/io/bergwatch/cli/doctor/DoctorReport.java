package io.bergwatch.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What {@code doctor} prints, as text or as JSON. */
public record DoctorReport(List<Diagnosis> checks) {

  /** Whether something will not work. Warnings do not count. */
  public boolean anyUnsupported() {
    return checks.stream().anyMatch(check -> check.support() == Support.UNSUPPORTED);
  }

  /** A line for each check, then each thing to fix once, however many checks it affects. */
  public void print(PrintWriter out) {
    TextTable table = new TextTable("CATALOG", "CHECK", "RESULT", "DETAIL");
    Map<String, Integer> remedies = new LinkedHashMap<>();
    for (Diagnosis check : checks) {
      StringBuilder detail = new StringBuilder(check.summary());
      for (Diagnosis.Fault fault : check.faults()) {
        int number = remedies.computeIfAbsent(remedy(fault), text -> remedies.size() + 1);
        detail.append(" [").append(number).append(']');
      }
      table.row(
          requireNonNullElse(check.catalog(), "-"),
          check.check().label(),
          words(check.support()),
          detail.toString());
    }
    table.print(out);
    if (!remedies.isEmpty()) {
      out.println();
    }
    remedies.forEach(
        (text, number) -> out.println("[" + number + "] " + TextTable.printable(text)));
  }

  private static String remedy(Diagnosis.Fault fault) {
    String others = fault.tables() > 1 ? " and " + (fault.tables() - 1) + " more" : "";
    String tables = fault.example() == null ? "" : ", " + fault.example() + others;
    return fault.code() + tables + ": " + fault.message();
  }

  private static String words(Support support) {
    return switch (support) {
      case NOT_NEEDED -> "not needed";
      case SUPPORTED -> "supported";
      case WARNING -> "with a warning";
      case UNSUPPORTED -> "NOT SUPPORTED";
    };
  }
}
