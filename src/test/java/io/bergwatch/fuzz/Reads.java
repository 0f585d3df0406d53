package io.bergwatch.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Monitor;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Signals;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.history.TableReader;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** The polls of one fuzzed table. */
final class Reads {
  private static final TableName TABLE = TableName.parse("fuzz.table");
  private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

  final Map<String, byte[]> files = new HashMap<>();
  private StoredState state;

  void poll(String metadataLocation) {
    poll(() -> Pointer.to(metadataLocation));
  }

  void pollFolder() {
    poll(
        () ->
            DirectoryCatalog.lookup(new MemoryStorage(files), "/t", null)
                    instanceof Lookup.Found found
                ? found.pointer()
                : null);
  }

  private void poll(Supplier<Pointer> catalog) {
    try {
      Pointer pointer = catalog.get();
      Optional<Observation> read = pointer == null ? Optional.empty() : read(pointer);
      read.ifPresent(this::apply);
      if (read.filter(Observation::complete).isPresent()) {
        assertThat(read(pointer).map(Observation::history).orElse(List.of()))
            .as("a second read")
            .isEmpty();
      }
    } catch (ReadException e) {
      assertThat(e.problem().code())
          .as(e.getMessage())
          .isIn(Reason.CORRUPT, Reason.UNSUPPORTED, Reason.TOO_LARGE);
    }
  }

  private Optional<Observation> read(Pointer pointer) {
    TableFacts cursor = state == null ? null : ((TableStatus) state.status()).facts();
    return TableReader.read(
        pointer,
        cursor,
        new MemoryStorage(files),
        Signals.scopeOf(TestConfiguration.DEFAULT_POLICY));
  }

  private void apply(Observation observation) {
    long revision = state == null ? 0 : ((TableStatus) state.status()).revision();
    Event event =
        new Event.Read(
            Poll.of(TABLE, revision, NOW, NOW, TestConfiguration.DEFAULT_POLICY),
            observation,
            false);
    StoredState next =
        Monitor.apply(state, StoredFormats.EVENT.decode(StoredFormats.EVENT.encode(event)))
            .orElseThrow()
            .state();
    state = StoredFormats.STATE.decode(StoredFormats.STATE.encode(next));
  }
}
