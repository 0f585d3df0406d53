package io.bergwatch.pipeline.poll;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Keys;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.status.Deliveries;
import io.bergwatch.query.ReadModel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds the records of deliveries whose incidents ended long ago. */
final class DeliveryRecordCleaner {
  /** As long as the incidents topic keeps the steps. */
  private static final Duration MAX_AGE = Duration.ofDays(30);

  /** Every replica holds them in memory. The API lists half as many resolved incidents. */
  private static final int MAX_RECORDS = 10_000;

  static List<Event> find(ReadModel model, Predicate<String> owned, Instant now) {
    Set<String> open = model.openIncidents().stream().map(Incident::id).collect(toSet());
    List<Deliveries> ended =
        model.deliveries().stream()
            .filter(each -> !open.contains(each.incidentId()))
            .sorted(comparing(Deliveries::at).reversed())
            .toList();
    return IntStream.range(0, ended.size())
        .filter(index -> index >= MAX_RECORDS || ended.get(index).at().plus(MAX_AGE).isBefore(now))
        .mapToObj(index -> Keys.ofDeliveries(ended.get(index).incidentId()))
        .filter(owned)
        .<Event>map(key -> new Event.Unwatched(key, now))
        .toList();
  }
}
