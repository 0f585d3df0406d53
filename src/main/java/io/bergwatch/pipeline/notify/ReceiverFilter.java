package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.policy.Severity;

/** Which incidents concern one receiver. */
record ReceiverFilter(String receiver, Severity minSeverity) {
  static ReceiverFilter of(ReceiverSettings settings) {
    return new ReceiverFilter(settings.name(), settings.minSeverity());
  }

  boolean isNamedBy(Incident incident) {
    return incident.receivers().contains(receiver);
  }

  boolean includes(Routing routing) {
    return routing.receivers().contains(receiver) && routing.severity().compareTo(minSeverity) >= 0;
  }
}
