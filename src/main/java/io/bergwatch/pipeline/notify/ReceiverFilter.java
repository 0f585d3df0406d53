package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.policy.Severity;

/**
 * Which incidents concern one receiver.
 *
 * @param takesWaiting whether it gets an incident whose cause has its own
 */
record ReceiverFilter(String receiver, Severity minSeverity, boolean takesWaiting) {
  static ReceiverFilter of(ReceiverSettings settings) {
    return new ReceiverFilter(
        settings.name(), settings.minSeverity(), !settings.type().equals(PagerDuty.TYPE));
  }

  boolean isNamedBy(Incident incident) {
    return incident.receivers().contains(receiver);
  }

  boolean includes(Routing routing) {
    return routing.receivers().contains(receiver)
        && (takesWaiting || !routing.waiting())
        && routing.severity().compareTo(minSeverity) >= 0;
  }
}
