package io.bergwatch.web.page;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.pipeline.notify.Delivery;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import io.bergwatch.query.TableState;
import io.bergwatch.query.UniformReport;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.KindDescription;
import io.bergwatch.web.api.CatalogReport;
import io.quarkus.qute.TemplateExtension;
import java.util.Map;

/**
 * How a state is shown: always as a word and an icon, never by colour alone.
 *
 * @param tone a class of the style sheet
 * @param icon a symbol of {@code sprites.html}
 */
@TemplateExtension
public record StateBadge(String label, String tone, String icon) {

  private static final Map<TableState, StateBadge> WITHOUT_INCIDENT =
      Map.of(
          TableState.UNKNOWN, new StateBadge("Unknown", "blind", "unknown"),
          TableState.FRESH, new StateBadge("Fresh", "good", "good"),
          TableState.MEASURED, new StateBadge("No rule", "plain", "none"));

  static StateBadge badge(TableState state) {
    return WITHOUT_INCIDENT.getOrDefault(state, badge(state.kind()));
  }

  static StateBadge badge(IncidentKind kind) {
    KindDescription description = IncidentKinds.describe(kind);
    return new StateBadge(description.label(), description.tone(), description.icon());
  }

  static StateBadge badge(CatalogReport.State state) {
    return switch (state) {
      case UNREACHABLE -> new StateBadge("Unreachable", "blind", "barred");
      case OVERDUE -> new StateBadge("Overdue", "blind", "blind");
      case STARTING -> new StateBadge("Starting", "plain", "waiting");
      case WATCHED -> new StateBadge("Watched", "good", "good");
    };
  }

  static StateBadge badge(Delivery.State state) {
    return switch (state) {
      case PENDING -> new StateBadge("pending", "plain", "waiting");
      case RETRYING -> new StateBadge("failing, will retry", "warn", "warning");
      case SENT -> new StateBadge("sent", "plain", "good");
      case REFUSED -> new StateBadge("refused", "bad", "gone");
      case STOPPED -> new StateBadge("stopped until its settings change", "bad", "barred");
      case UNKNOWN -> new StateBadge("no record", "plain", "unknown");
      case SKIPPED -> new StateBadge("skipped", "plain", "none");
    };
  }

  static StateBadge badge(ReceiverStatus receiver) {
    if (!receiver.active()) {
      return new StateBadge("Standing by", "plain", "none");
    }
    if (receiver.lastError() != null) {
      return new StateBadge("Failing", "bad", "warning");
    }
    return receiver.delivered() == 0
        ? new StateBadge("Nothing sent yet", "plain", "none")
        : new StateBadge("Delivering", "good", "good");
  }

  /** Lag that does not affect readers is not shown as a warning. */
  static StateBadge badge(UniformReport uniform) {
    return switch (uniform.state()) {
      case IN_SYNC -> new StateBadge("In sync", "good", "good");
      case BEHIND -> new StateBadge("Behind", uniform.readersAffected() ? "warn" : "plain", "lag");
      case NEVER_CONVERTED -> new StateBadge("Never converted", "warn", "lag");
      case OFF -> new StateBadge("UniForm is off", "plain", "none");
      case UNKNOWN -> badge(TableState.UNKNOWN);
    };
  }
}
