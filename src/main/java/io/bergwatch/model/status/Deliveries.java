package io.bergwatch.model.status;

import static java.util.Comparator.naturalOrder;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Incident;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What each receiver last got of one incident.
 *
 * @param incident as of its latest delivered step, so that it can be ended at its receivers if
 *     Kafka loses it; null once it has resolved
 */
@JsonTypeName("deliveries")
public record Deliveries(
    String incidentId, @Nullable Incident incident, Map<String, DeliveryOutcome> receivers)
    implements Status {

  public static Deliveries after(@Nullable Deliveries before, Event.Delivered event) {
    Map<String, DeliveryOutcome> receivers =
        new TreeMap<>(before == null ? Map.of() : before.receivers);
    DeliveryOutcome outcome = event.outcome();
    boolean latest =
        receivers.values().stream().allMatch(each -> each.sequence() <= outcome.sequence());
    receivers.put(event.receiver(), outcome.after(receivers.get(event.receiver())));
    Incident incident = latest || before == null ? event.incident() : before.incident;
    return new Deliveries(
        event.incident().id(),
        incident == null || incident.resolvedAt() != null ? null : incident,
        receivers);
  }

  /** The time of its latest outcome. */
  public Instant at() {
    return receivers.values().stream().map(DeliveryOutcome::at).max(naturalOrder()).orElseThrow();
  }
}
