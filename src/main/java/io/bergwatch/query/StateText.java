package io.bergwatch.query;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.Presence;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessMessages;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table's state in one sentence, and what to do about it in another.
 *
 * @param remedy null where there is nothing to do, or the incident itself says what
 */
public record StateText(String summary, @Nullable String remedy) {
  public StateText {
    summary = Text.sentence(summary);
  }

  public static StateText of(TableStatus table, StatusView view) {
    TableState state = view.state(table);
    Instant now = view.now();
    if (state.equals(TableState.DROPPED)) {
      return gone(table, now);
    }
    if (state.equals(TableState.UNOBSERVED)) {
      return new StateText(
          "its polls are overdue, so what is known of it may no longer be true",
          "Check that Kafka and every replica run.");
    }
    if (state.equals(TableState.UNREADABLE)) {
      return unreadable(requireNonNull(view.failure(table)), now);
    }
    if (StatusView.problems(table).contains(state)) {
      return problem(state.kind(), table, now);
    }
    Freshness freshness = table.measurement(Freshness.KEY);
    return new StateText(
        freshness == null
            ? "its history is still being read"
            : FreshnessMessages.describe(freshness, table.unknownBecause(), now),
        state.equals(TableState.MEASURED)
            ? "It is never called stale. `bergwatch suggest` proposes a rule from its history."
            : null);
  }

  private static StateText gone(TableStatus table, Instant now) {
    String span = Text.since(requireNonNull(table.droppedAt()), now);
    Presence presence = table.presenceOrNone();
    if (table.facts() == null) {
      return new StateText(
          "the table is required, and has not appeared in " + span,
          "Create it, or correct its name in the rule.");
    }
    if (presence.renamedTo().isPresent()) {
      return new StateText(
          "the table was renamed to `%s` %s ago".formatted(presence.renamedTo().get(), span),
          "Point its readers at the new name, then accept the rename.");
    }
    return new StateText(
        "the table has been gone for " + span,
        presence.confirmedGone() || table.incidents().ofKind(IncidentKind.DROPPED).isPresent()
            ? "Restore the table, or accept the drop if it was intended."
            : "It may be a swap or a rename. No incident opens until its `dropped.after` has passed.");
  }

  private static StateText unreadable(Failure failure, Instant now) {
    return new StateText(
        (failure.partial() ? "reads of its Delta log" : "reads")
            + " have failed for "
            + Text.since(failure.since(), now)
            + (failure.widespread() ? ", like those of its whole catalog: " : ": ")
            + failure.problem().message(),
        "`bergwatch doctor` tests the catalog and its storage, and names what is missing.");
  }

  private static StateText problem(IncidentKind kind, TableStatus table, Instant now) {
    for (Finding finding : table.findings()) {
      if (finding.kind().equals(kind)) {
        Cause cause = table.attributionsOrNone().of(kind).map(Attribution::causedBy).orElse(null);
        return new StateText(
            Signals.of(kind)
                .map(signal -> signal.describe(finding, table, now))
                .orElse(finding.summary()),
            cause == null
                ? finding.remedy()
                : "The cause is upstream: look at `" + cause.table() + "`.");
      }
    }
    Instant goneSince = table.incidents().goneSince().get(kind);
    return goneSince == null
        ? new StateText("its incident stays open until a read shows that the problem is gone", null)
        : new StateText(
            "it recovered " + Text.since(goneSince, now) + " ago, and its incident is still open",
            "Nothing to do: the incident resolves when its `hold-down` has passed.");
  }
}
