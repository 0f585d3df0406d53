package io.bergwatch.cli.check;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.text.Text;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One word for a table, the worst first. */
public enum CheckState {
  UNREADABLE,
  STALE,
  CONTRACT_BROKEN,
  UNIFORM_LAG,
  /** It has an incident of another kind. */
  INCIDENT,
  UNKNOWN,
  FRESH,
  /** Measured, and nothing is known to be wrong; but no rule says how often it should change. */
  NO_RULE;

  static CheckState of(TableStatus status, @Nullable ContractReport contract) {
    Verdict verdict = verdictOf(status);
    if (status.failure() != null) {
      return UNREADABLE;
    }
    if (verdict == Verdict.STALE) {
      return STALE;
    }
    if (contract != null && contract.broken()) {
      return CONTRACT_BROKEN;
    }
    if (!status.incidents().open().isEmpty()) {
      return status.incidents().has(IncidentKind.UNIFORM_LAG) ? UNIFORM_LAG : INCIDENT;
    }
    if (contract != null && contract.differences() == null) {
      return UNKNOWN;
    }
    if (verdict == null) {
      return NO_RULE;
    }
    return verdict == Verdict.FRESH ? FRESH : UNKNOWN;
  }

  private static @Nullable Verdict verdictOf(TableStatus status) {
    return Optional.ofNullable(status.signals())
        .map(Signals::freshness)
        .map(Freshness::verdict)
        .orElse(null);
  }

  String words() {
    return Text.code(this).replace('_', ' ');
  }
}
