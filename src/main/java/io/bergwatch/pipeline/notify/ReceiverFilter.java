package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.incident.Transition.Step;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.support.text.Spelling;
import java.util.Optional;

/** Which incidents concern one receiver. */
record ReceiverFilter(String receiver, Severity minSeverity) {
  static final String MIN_SEVERITY = "min-severity";

  static ReceiverFilter of(ReceiverSettings settings) {
    var severity = settings.optional(MIN_SEVERITY, text -> Spelling.constant(text, Severity.class));
    return new ReceiverFilter(settings.name(), severity.orElse(Severity.INFO));
  }

  boolean includes(Routing routing) {
    return routing.receivers().contains(receiver) && routing.severity().compareTo(minSeverity) >= 0;
  }

  /** The transition as this receiver sees it: its first one for an incident is an opening. */
  Optional<Transition> view(Transition transition) {
    Routing before = transition.before();
    if (before != null && includes(before)) {
      return Optional.of(transition);
    }
    return includes(transition.incident().routing())
        ? Optional.of(new Transition(Step.OPENED, transition.at(), transition.incident(), before))
        : Optional.empty();
  }
}
