package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.table.TableName;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A team hears once that its tables wait on a root, and once that the last of them has ended,
 * however many they are and whenever each becomes stale.
 */
final class WaitingNotes {
  private record Wait(@Nullable String team, @Nullable TableName root) {
    static Wait of(Routing routing) {
      return new Wait(routing.team(), routing.root());
    }
  }

  private final Set<String> began = new HashSet<>();
  private final Set<Wait> ongoing = new HashSet<>();
  private final Set<Wait> noted = new HashSet<>();

  /** {@code open} are the receiver's open incidents after the batch. */
  WaitingNotes(List<Transition> batch, Collection<Incident> open) {
    for (Transition step : batch) {
      Routing before = step.before();
      if (step.step() == Transition.Step.OPENED
          || before == null
          || !Wait.of(before).equals(Wait.of(step.incident().routing()))) {
        began.add(step.incident().id());
      }
    }
    open.stream()
        .filter(Incident::waiting)
        .forEach(
            incident -> {
              ongoing.add(Wait.of(incident.routing()));
              if (!began.contains(incident.id())) {
                noted.add(Wait.of(incident.routing()));
              }
            });
  }

  /** Whether the batch's last step of a waiting incident is worth a message. */
  boolean tells(Incident incident) {
    Wait wait = Wait.of(incident.routing());
    return incident.resolvedAt() == null ? !noted.contains(wait) : !ongoing.contains(wait);
  }
}
