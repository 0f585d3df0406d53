package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Finds the incidents that were open at the offset where a new receiver starts. It reads them from
 * the topic, so it finds the same ones after a crash, whatever has happened since.
 */
final class OpenIncidentReplay implements Consumer<TransitionQueue.Entry> {
  private final long start;
  private final Map<String, Transition> openAtStart = new LinkedHashMap<>();

  // An incident can stay open for longer than the topic retains its transitions.
  private final Map<String, Incident> notInTopic = new LinkedHashMap<>();

  /** The caller must then pass every record of the topic to {@link #accept}. */
  OpenIncidentReplay(long start, List<Incident> openNow) {
    this.start = start;
    openNow.forEach(incident -> notInTopic.put(incident.id(), incident));
  }

  @Override
  public void accept(TransitionQueue.Entry entry) {
    Transition transition = entry.transition();
    String id = transition.incident().id();
    notInTopic.remove(id);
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
            notInTopic.values().stream().map(old -> Transition.opening(old.openedAt(), old)),
            openAtStart.values().stream())
        .toList();
  }
}
