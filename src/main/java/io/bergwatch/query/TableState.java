package io.bergwatch.query;

import com.fasterxml.jackson.annotation.JsonValue;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.signal.Signals;
import io.bergwatch.support.json.SchemaName;
import java.util.List;
import java.util.stream.Stream;

/** One word for a table. Besides these, each kind of finding is a state with the same code. */
@SchemaName("Condition")
public record TableState(@JsonValue String code) {
  public static final TableState DROPPED = new TableState("dropped");

  /** Its last read failed. */
  public static final TableState UNREADABLE = new TableState("unreadable");

  /** No replica is polling it on time. */
  public static final TableState UNOBSERVED = new TableState("unobserved");

  /** It was read, but the result does not show whether it is healthy. */
  public static final TableState UNKNOWN = new TableState("unknown");

  public static final TableState FRESH = new TableState("fresh");

  /** Nothing is wrong, but no freshness rule applies. */
  public static final TableState MEASURED = new TableState("measured");

  /** Worst first. Only the last two are healthy. */
  public static final List<TableState> ALL =
      Stream.of(
              Stream.of(DROPPED),
              Signals.ALL.stream().map(signal -> of(signal.kind())),
              Stream.of(UNREADABLE, UNOBSERVED, UNKNOWN, FRESH, MEASURED))
          .flatMap(states -> states)
          .toList();

  public static TableState of(IncidentKind kind) {
    return new TableState(kind.code());
  }

  public IncidentKind kind() {
    return new IncidentKind(code);
  }

  /** Lower is worse. The state of a later release's finding ranks with the worst signal's. */
  public int rank() {
    return Math.abs(ALL.indexOf(this));
  }

  @Override
  public String toString() {
    return code;
  }
}
