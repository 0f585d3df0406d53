package io.bergwatch.web.page;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.pipeline.notify.Delivery;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import io.bergwatch.query.TableState;
import io.bergwatch.query.view.UniformReport;
import io.bergwatch.web.api.CatalogReport;

/**
 * How a state is shown: always as a word and an icon, with colour on top of those.
 *
 * @param tone a class of the style sheet
 * @param icon a symbol of {@code sprites.html}
 */
public record StateBadge(String label, String tone, String icon) {

  static StateBadge of(TableState condition) {
    return switch (condition) {
      case DROPPED -> new StateBadge("Dropped", "bad", "gone");
      case STALE -> new StateBadge("Stale", "bad", "stale");
      case SCHEMA_DRIFT -> new StateBadge("Schema drift", "bad", "drift");
      case UNIFORM_LAG -> new StateBadge("UniForm lag", "warn", "lag");
      case VOLUME -> new StateBadge("Odd volume", "warn", "volume");
      case UNREADABLE -> new StateBadge("Unreadable", "blind", "barred");
      case UNOBSERVED -> new StateBadge("Unobserved", "blind", "blind");
      case UNKNOWN -> new StateBadge("Unknown", "blind", "unknown");
      case FRESH -> new StateBadge("Fresh", "good", "good");
      case MEASURED -> new StateBadge("No rule", "plain", "none");
    };
  }

  static StateBadge of(IncidentKind kind) {
    return switch (kind) {
      case STALE -> of(TableState.STALE);
      case UNIFORM_LAG -> of(TableState.UNIFORM_LAG);
      case SCHEMA_DRIFT -> of(TableState.SCHEMA_DRIFT);
      case DROPPED -> of(TableState.DROPPED);
      case UNREADABLE -> of(TableState.UNREADABLE);
      case CATALOG_UNREACHABLE -> new StateBadge("Catalog unreachable", "blind", "barred");
      case UNOBSERVED -> of(TableState.UNOBSERVED);
      case VOLUME -> of(TableState.VOLUME);
    };
  }

  static StateBadge of(CatalogReport.State state) {
    return switch (state) {
      case UNREACHABLE -> new StateBadge("Unreachable", "blind", "barred");
      case OVERDUE -> new StateBadge("Overdue", "blind", "blind");
      case STARTING -> new StateBadge("Starting", "plain", "waiting");
      case WATCHED -> new StateBadge("Watched", "good", "good");
    };
  }

  static StateBadge of(Delivery.State state) {
    return switch (state) {
      case PENDING -> new StateBadge("pending", "plain", "waiting");
      case RETRYING -> new StateBadge("failing, will retry", "warn", "warning");
      case SENT -> new StateBadge("sent", "plain", "good");
      case REFUSED -> new StateBadge("refused", "bad", "gone");
      case SKIPPED -> new StateBadge("skipped", "plain", "none");
    };
  }

  static StateBadge of(ReceiverStatus receiver) {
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

  /** Lag that is within its limit, or harmless, is no cause for alarm. */
  static StateBadge of(UniformReport uniform) {
    return switch (uniform.state()) {
      case IN_SYNC -> new StateBadge("In sync", "good", "good");
      case BEHIND -> new StateBadge("Behind", uniform.readersAffected() ? "warn" : "plain", "lag");
      case NEVER_CONVERTED -> new StateBadge("Never converted", "warn", "lag");
      case OFF -> new StateBadge("UniForm is off", "plain", "none");
      case UNKNOWN -> of(TableState.UNKNOWN);
    };
  }
}
