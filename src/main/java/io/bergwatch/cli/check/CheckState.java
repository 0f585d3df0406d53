package io.bergwatch.cli.check;

import static java.util.Map.entry;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.query.TableState;
import io.bergwatch.support.text.Text;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The words that {@code check} has for a {@link TableState} and a contract, the worst first. */
public enum CheckState {
  UNREADABLE,
  STALE,
  CONTRACT_BROKEN,
  UNIFORM_LAG,
  /** It has a finding of another kind. */
  INCIDENT,
  UNKNOWN,
  FRESH,
  /** Measured, and nothing is known to be wrong; but no rule says how often it should change. */
  NO_RULE;

  private static final Map<TableState, CheckState> WORDS =
      Map.ofEntries(
          entry(TableState.UNREADABLE, UNREADABLE),
          entry(TableState.of(IncidentKind.STALE), STALE),
          entry(TableState.of(IncidentKind.UNIFORM_LAG), UNIFORM_LAG),
          entry(TableState.UNKNOWN, UNKNOWN),
          entry(TableState.FRESH, FRESH),
          entry(TableState.MEASURED, NO_RULE));

  static CheckState of(TableState state, @Nullable ContractReport contract) {
    CheckState word = WORDS.getOrDefault(state, INCIDENT);
    if (contract == null || (contract.differences() != null && !contract.broken())) {
      return word;
    }
    return Collections.min(List.of(word, contract.broken() ? CONTRACT_BROKEN : UNKNOWN));
  }

  String words() {
    return Text.code(this).replace('_', ' ');
  }
}
