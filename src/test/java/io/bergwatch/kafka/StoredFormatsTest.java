package io.bergwatch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.Golden;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.query.StatusView;
import io.bergwatch.query.TableState;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What one release stores, every later one has to open. */
class StoredFormatsTest {
  /** Records that format version 1 wrote. They are never written again. */
  private static final String VERSION_1 = "/stored/v1/";

  private static final Map<String, Class<?>> TYPES =
      Map.of(
          "events", Event.class,
          "changes", FeedEntry.class,
          "incidents", Transition.class,
          "status", Status.class,
          "details", TableDetails.class,
          "state", StoredState.class);

  private static final Map<String, Codec<?>> CODECS =
      Map.of(
          "events",
          StoredFormats.EVENT,
          "changes",
          StoredFormats.CHANGE,
          "incidents",
          StoredFormats.TRANSITION,
          "status",
          StoredFormats.STATUS,
          "details",
          StoredFormats.DETAILS,
          "state",
          StoredFormats.STATE);

  @Test
  void everyStoredNameIsPinned() {
    Map<String, Class<?>> roots = new TreeMap<>(TYPES);
    // A state is a status and its details.
    roots.remove("state");
    Golden.assertMatches("stored-names.txt", WireNames.of(roots));
  }

  @ParameterizedTest
  @ValueSource(strings = {"events", "changes", "incidents", "status", "details", "state"})
  void recordsOfVersion1OpenWhole(String name) throws IOException {
    assertThat(stored(name)).isNotEmpty();
    for (String record : stored(name)) {
      JsonNode written = again(CODECS.get(name), record);
      JsonNode released = Json.MAPPER.readTree(record);
      // The migration brings the next evaluation forward.
      released
          .findParents("recheckAt")
          .forEach(status -> ((ObjectNode) status).remove("recheckAt"));
      assertHolds(written, released);
      Version1Reader.assertReads(name, written);
    }
  }

  @Test
  void aStateOfVersion1KeepsItsIncidentsWhenTheNextEventComes() throws IOException {
    List<Incident> checked = new ArrayList<>();
    for (String record : stored("state")) {
      StoredState state = StoredFormats.STATE.decode(record.getBytes(UTF_8));
      if (state.status() instanceof TableStatus table) {
        Instant next = table.polledAt().plusSeconds(1);
        Poll poll = Poll.of(table.table(), table.revision(), next, next, state.details().policy());

        Outcome outcome = Monitor.apply(state, new Event.Read(poll, null, false)).orElseThrow();

        assertThat(outcome.changes()).isEmpty();
        assertThat(((TableStatus) outcome.state().status()).incidents().open())
            .extracting(Incident::id)
            .containsAll(table.incidents().open().stream().map(Incident::id).toList());
        checked.addAll(table.incidents().open());
      }
    }
    assertThat(checked)
        .extracting(Incident::kind)
        .contains(IncidentKind.STALE, IncidentKind.SCHEMA_DRIFT, IncidentKind.UNIFORM_LAG);
  }

  @Test
  void aPollOfVersion1SaysThatTheFirstReleaseRuns() throws IOException {
    assertThat(
            stored("events").stream()
                .map(record -> StoredFormats.EVENT.decode(record.getBytes(UTF_8))))
        .filteredOn(Event.Polled.class::isInstance)
        .isNotEmpty()
        .allMatch(event -> ((Event.Polled) event).poll().besideFirstRelease());
  }

  @Test
  void statusesShareTheValuesThatTheyRepeat() throws IOException {
    byte[] record =
        StoredFormats.STATUS.encode(StoredFormats.STATUS.decode(bytes(firstTable("status"))));
    TableStatus one = (TableStatus) StoredFormats.STATUS.decode(record);
    TableStatus other = (TableStatus) StoredFormats.STATUS.decode(record);

    assertThat(other).isEqualTo(one);
    assertThat(other.policyDigest()).isSameAs(one.policyDigest());
    assertThat(other.table().namespace()).isSameAs(one.table().namespace());
    assertThat(other.iceberg().activity().lastData()).isSameAs(one.iceberg().activity().lastData());
    assertThat(other.incidents().goneSince()).isSameAs(Map.of());
  }

  @Test
  void aPolicyHasTheDigestThatVersion1GaveIt() throws IOException {
    List<StoredState> tables =
        stored("state").stream()
            .map(record -> StoredFormats.STATE.decode(record.getBytes(UTF_8)))
            .filter(state -> state.details() != null)
            .toList();

    assertThat(tables)
        .isNotEmpty()
        .allSatisfy(
            state ->
                assertThat(state.details().policy().digest())
                    .isEqualTo(((TableStatus) state.status()).policyDigest()));
  }

  @Test
  void aTableOfVersion1WhoseIncidentIsHeldBackIsUnknownUntilItsNextPoll() throws IOException {
    ObjectNode record = firstTable("status");
    record
        .putObject("incidents")
        .put("withheld", true)
        .<ObjectNode>set("goneSince", record.objectNode())
        .putArray("open");

    TableStatus table = (TableStatus) StoredFormats.STATUS.decode(bytes(record));

    assertThat(table.unknownBecause()).contains("holding an incident back");
    assertThat(table.recheckAt()).isEqualTo(table.polledAt());
  }

  @Test
  void whatALaterReleaseAddedToAStateOutlastsAnEvent() throws IOException {
    ObjectNode later = firstTable("state");
    JsonNode added = Json.MAPPER.readTree("{\"type\": \"late_rows\", \"days\": [1, 2]}");
    List<String> objects =
        List.of(
            "/status",
            "/status/signals",
            "/status/incidents/open/0",
            "/details",
            "/details/habits");
    objects.forEach(path -> later.withObject(path).set("added", added));
    later.withObject("/status/incidents/open/0").put("kind", "late_rows").set("evidence", added);
    StoredState state = StoredFormats.STATE.decode(bytes(later));
    TableStatus table = (TableStatus) state.status();
    Poll poll =
        Poll.of(
            table.table(),
            table.revision(),
            table.polledAt(),
            table.polledAt(),
            state.details().policy());

    StoredState next =
        Monitor.apply(state, new Event.Read(poll, null, false)).orElseThrow().state();

    JsonNode written = Json.MAPPER.readTree(StoredFormats.STATE.encode(next));
    assertThat(objects)
        .allSatisfy(path -> assertThat(written.at(path + "/added")).isEqualTo(added));
    assertThat(written.at("/status/incidents/open/0"))
        .isEqualTo(later.at("/status/incidents/open/0"));
    assertThat(StatusView.problems((TableStatus) next.status()))
        .contains(new TableState("late_rows"));
  }

  @Test
  void aTimeIndexWithPartitionsAsTextIsDroppedAndTheRestIsKept() throws IOException {
    ObjectNode state = firstTable("state");
    ManifestCursor cursor =
        new ManifestCursor(
            new ManifestQuery(null, true, false), "tag", ManifestCursor.Stage.DONE, 1);
    ManifestScan scan = new ManifestScan(cursor, null, null, "nulls ", List.of());
    ObjectNode stored = Json.MAPPER.valueToTree(scan);
    stored.set(
        "timeIndex",
        Json.MAPPER.readTree(
            "{\"groups\": [{\"newest\": {\"files\": [{\"partition\": \"9f86d081\"}]}}]}"));
    state.withObject("/details/habits").set("manifests", stored);

    TableDetails details = StoredFormats.STATE.decode(bytes(state)).details();

    assertThat(details.state(ManifestScan.KEY)).isEqualTo(scan);
  }

  /** The first record of a table that has an open incident. */
  private static ObjectNode firstTable(String name) throws IOException {
    return (ObjectNode)
        Json.MAPPER.readTree(
            stored(name).stream()
                .filter(record -> record.contains("table_status") && record.contains("openedAt"))
                .findFirst()
                .orElseThrow());
  }

  private static byte[] bytes(JsonNode record) {
    return record.toString().getBytes(UTF_8);
  }

  private static <T> JsonNode again(Codec<T> codec, String record) throws IOException {
    return Json.MAPPER.readTree(codec.encode(codec.decode(record.getBytes(UTF_8))));
  }

  /** A later release may add fields, but must lose none. */
  private static void assertHolds(JsonNode now, JsonNode stored) {
    if (stored.isObject()) {
      stored.properties().forEach(field -> assertHolds(now.path(field.getKey()), field.getValue()));
    } else if (stored.isArray()) {
      assertThat(now).hasSameSizeAs(stored);
      IntStream.range(0, stored.size())
          .forEach(index -> assertHolds(now.get(index), stored.get(index)));
    } else {
      assertThat(now).isEqualTo(stored);
    }
  }

  private static List<String> stored(String name) throws IOException {
    try (InputStream in =
        StoredFormatsTest.class.getResourceAsStream(VERSION_1 + name + ".jsonl")) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
