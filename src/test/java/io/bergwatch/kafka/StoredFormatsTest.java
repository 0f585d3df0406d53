package io.bergwatch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Golden;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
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
      JsonNode written = again(TYPES.get(name), record);
      assertHolds(written, Json.MAPPER.readTree(record));
      Version1Reader.assertReads(name, written);
    }
  }

  @Test
  void aStateOfVersion1KeepsItsIncidentsWhenTheNextEventComes() throws IOException {
    List<Incident> checked = new ArrayList<>();
    for (String record : stored("state")) {
      StoredState state = Codec.packed(StoredState.class).decode(record.getBytes(UTF_8));
      if (state.status() instanceof TableStatus table) {
        Instant next = table.polledAt().plusSeconds(1);
        Poll poll =
            new Poll(table.table(), table.revision(), next, next, state.details().policy(), null);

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
  void aLaterVersionIsRefusedByName() {
    assertThatThrownBy(() -> Codec.packed(StoredState.class).decode("{\"v\":2}".getBytes(UTF_8)))
        .hasMessageContaining("format version 2 and this release reads 1");
  }

  private static <T> JsonNode again(Class<T> type, String record) throws IOException {
    Codec<T> codec = Codec.of(type);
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
