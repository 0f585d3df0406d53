package io.bergwatch.kafka;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.ContextAttributes;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.kafka.Codec.Migration;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.evidence.StateBatch;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.freshness.ClockReading;
import io.bergwatch.support.json.InterningModule;
import io.bergwatch.support.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The codec of each stored type, with its migrations from format version 1. */
public final class StoredFormats {
  /** For topics that other programs read: always plain JSON, with every field. */
  private static final ObjectMapper PUBLIC = mapper();

  /** For bergwatch's own topics: nulls are left out, and a large value is gzipped. */
  private static final ObjectMapper INTERNAL =
      mapper().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  /** Every replica holds every status, and these values repeat within a status or between them. */
  private static final ObjectMapper INTERNING =
      INTERNAL
          .copy()
          .registerModule(
              new InterningModule(
                  Set.of(
                      String.class,
                      Instant.class,
                      LastChange.class,
                      ClockReading.class,
                      IcebergFacts.Ids.class,
                      OpenIncidents.class)));

  public static final Codec<FeedEntry> CHANGE = new Codec<>(PUBLIC, FeedEntry.class, false);
  public static final Codec<Transition> TRANSITION = new Codec<>(PUBLIC, Transition.class, false);
  public static final Codec<StateBatch> STATE_BATCH = new Codec<>(INTERNAL, StateBatch.class, true);

  public static final Codec<TableDetails> DETAILS =
      internal(INTERNAL, TableDetails.class, StoredFormats::dropOutdatedTimeIndex);
  public static final Codec<Event> EVENT =
      internal(
          INTERNAL,
          Event.class,
          StoredFormats::eventToVersion2,
          StoredFormats::dropOutdatedTimeIndex);
  public static final Codec<Status> STATUS =
      internal(INTERNING, Status.class, StoredFormats::statusToVersion2);
  public static final Codec<StoredState> STATE =
      internal(
          INTERNAL,
          StoredState.class,
          state -> statusToVersion2(state.withObjectProperty("status")),
          StoredFormats::dropOutdatedTimeIndex);

  /** Each migration leads to the next version, whose values earlier releases can still read. */
  @SafeVarargs
  private static <T> Codec<T> internal(
      ObjectMapper mapper, Class<T> type, Consumer<ObjectNode>... migrations) {
    return new Codec<>(
        mapper,
        type,
        true,
        Stream.of(migrations).map(step -> new Migration(true, step)).toArray(Migration[]::new));
  }

  private static ObjectMapper mapper() {
    ObjectMapper mapper = Json.MAPPER.copy();
    Signals.EVIDENCE_TYPES.forEach(mapper::registerSubtypes);
    return mapper.setDefaultAttributes(
        ContextAttributes.getEmpty().withSharedAttributes(Signals.KEYS));
  }

  /**
   * Version 1 has no findings. A table that may have some is evaluated again at its next poll.
   * Until then its open incidents are used instead, and its state is unknown if a snooze or a
   * maintenance window withheld one.
   */
  private static void statusToVersion2(ObjectNode status) {
    status.path("shards").forEach(shard -> outageToVersion2(shard, status.path("heardAt")));
    if (!status.path("type").asText().equals("table_status")) {
      return;
    }
    status.putArray("findings");
    boolean withheld = status.at("/incidents/withheld").asBoolean();
    if (withheld) {
      status.put("unknownBecause", "a snooze or a maintenance window is holding an incident back");
    }
    if (withheld || !status.at("/incidents/open").isEmpty()) {
      status.set("recheckAt", status.get("polledAt"));
    }
  }

  /** Only the first release writes version 1, so it was running when it made such a poll. */
  private static void eventToVersion2(ObjectNode event) {
    outageToVersion2(event, event.path("at"));
    if (event.get("poll") instanceof ObjectNode poll) {
      poll.put("besideFirstRelease", true);
    }
  }

  /** Version 1 counts all the time since an outage began. */
  private static void outageToVersion2(JsonNode holder, JsonNode reportedAt) {
    if (holder.get("outage") instanceof ObjectNode outage) {
      Instant since = Instant.parse(outage.path("since").asText());
      outage.put(
          "observedFor", Duration.between(since, Instant.parse(reportedAt.asText())).toString());
    }
  }

  /** An index that names partitions by text is rebuilt at the table's next read of manifests. */
  private static void dropOutdatedTimeIndex(ObjectNode value) {
    for (JsonNode scan : value.findParents("timeIndex")) {
      if (scan.path("timeIndex").findValues("partition").stream().anyMatch(JsonNode::isTextual)) {
        ((ObjectNode) scan).remove("timeIndex");
      }
    }
  }
}
