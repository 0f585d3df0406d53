package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Works out which incidents were open at an offset, for a receiver that begins there. It goes by
 * the topic, so that after a crash it gives the same openings again, whatever has happened since.
 */
final class OpenIncidentReplay implements Consumer<TransitionQueue.Entry> {
  private final long start;
  private final Map<String, Transition> openAtStart = new LinkedHashMap<>();

  // An incident can stay open for longer than the topic retains its transitions.
  private final Map<String, Incident> unmentioned = new LinkedHashMap<>();

  /** Takes the incidents that are open now; then give it the whole topic. */
  OpenIncidentReplay(long start, List<Incident> openNow) {
    this.start = start;
    openNow.forEach(incident -> unmentioned.put(incident.id(), incident));
  }

  @Override
  public void accept(TransitionQueue.Entry entry) {
    Transition transition = entry.transition();
    String id = transition.incident().id();
    unmentioned.remove(id);
    if (entry.offset() >= start) {
      return;
    }
    if (transition.step() == Transition.Step.RESOLVED) {
      openAtStart.remove(id);
    } else {
      openAtStart.put(id, Transition.opening(transition.at(), transition.incident()));
    }
  }

  List<Transition> openings() {
    return Stream.concat(
            unmentioned.values().stream().map(old -> Transition.opening(old.openedAt(), old)),
            openAtStart.values().stream())
        .toList();
  }
}
