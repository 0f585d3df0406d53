package io.bergwatch.evidence.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.bergwatch.evidence.store.EvidenceTable;
import io.bergwatch.evidence.store.Layout;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Reads the table {@code incidents}. */
final class IncidentHistory {
  /** An incident as of one step. */
  record Outcome(
      int sequence,
      @Nullable String table,
      @Nullable String team,
      String kind,
      Instant openedAt,
      @Nullable Instant acknowledgedAt,
      @Nullable Instant resolvedAt) {}

  private IncidentHistory() {}

  /** The last step of each incident that opened in the span, even if that step came after it. */
  static List<Outcome> openedIn(ReportQuery span, EvidenceTable<Transition> table) {
    Map<String, Outcome> byId = new HashMap<>();
    Map<Object, String> names = new HashMap<>();
    table.read(
        Expressions.and(
            Expressions.greaterThanOrEqual("opened_at", span.from().toString()),
            Expressions.lessThan("opened_at", span.to().toString())),
        List.of(
            "incident_id",
            "sequence",
            "table_name",
            "team",
            "kind",
            "opened_at",
            "acknowledged_at",
            "resolved_at"),
        row -> {
          Outcome step =
              new Outcome(
                  (Integer) row.getField("sequence"),
                  names.computeIfAbsent(row.getField("table_name"), String.class::cast),
                  names.computeIfAbsent(row.getField("team"), String.class::cast),
                  names.computeIfAbsent(row.getField("kind"), String.class::cast),
                  requireNonNull(Layout.timeIn(row, "opened_at")),
                  Layout.timeIn(row, "acknowledged_at"),
                  Layout.timeIn(row, "resolved_at"));
          if (span.covers(step.openedAt())) {
            byId.merge(
                (String) row.getField("incident_id"),
                step,
                BinaryOperator.maxBy(comparingInt(Outcome::sequence)));
          }
        });
    return List.copyOf(byId.values());
  }

  /**
   * The resolved incidents that have that id, or any if it is null, and that may have been open
   * between those times.
   */
  static void resolved(
      @Nullable String id,
      Instant since,
      Instant until,
      EvidenceTable<Transition> table,
      Consumer<Incident> incidents) {
    Expression filter =
        Expressions.and(
            Expressions.greaterThanOrEqual("at", since.toString()),
            Expressions.lessThan("opened_at", until.toString()));
    table.read(
        filter,
        List.of("incident_id", "step", "record"),
        row -> {
          if (Text.code(Transition.Step.RESOLVED).equals(row.getField("step"))
              && (id == null || id.equals(row.getField("incident_id")))) {
            incidents.accept(
                StoredFormats.TRANSITION
                    .decode(((String) row.getField("record")).getBytes(UTF_8))
                    .incident());
          }
        });
  }
}
