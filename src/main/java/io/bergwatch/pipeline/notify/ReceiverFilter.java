package io.bergwatch.pipeline.notify;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.incident.Transition.Step;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.support.text.Spelling;
import java.util.Optional;

/** Which incidents concern one receiver. */
record ReceiverFilter(String receiver, Severity least) {
  static final String MIN_SEVERITY = "min-severity";

  static ReceiverFilter of(ReceiverSettings settings) {
    return new ReceiverFilter(
        settings.name(),
        settings
            .optional(MIN_SEVERITY, text -> Spelling.constant(text, Severity.class))
            .orElse(Severity.INFO));
  }

  boolean includes(Routing routing) {
    return routing.receivers().contains(receiver) && routing.severity().compareTo(least) >= 0;
  }

  /** The transition as this receiver sees it: the first that it hears of is always an opening. */
  Optional<Transition> view(Transition transition) {
    if (transition.before() != null && includes(transition.before())) {
      return Optional.of(transition);
    }
    return includes(transition.incident().routing())
        ? Optional.of(
            new Transition(
                Step.OPENED, transition.at(), transition.incident(), transition.before()))
        : Optional.empty();
  }
}
