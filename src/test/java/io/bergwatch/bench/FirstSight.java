package io.bergwatch.bench;

import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.Codec;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.schema.Schemas;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.history.CountingStorage;
import io.bergwatch.source.history.TableReader;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Takes one table from its folder to encoded Kafka records, in a JVM of its own with a small heap.
 */
record FirstSight(String outcome, long filesOpened, double cpuSeconds) {
  static final String HEAP = "-Xmx128m";

  static FirstSight of(Path table) throws IOException, InterruptedException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Process process =
        new ProcessBuilder(
                java,
                HEAP,
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                FirstSight.class.getName(),
                table.toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    byte[] answer = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IllegalStateException(
          "The read of " + table + " ended with status " + process.exitValue());
    }
    return Json.MAPPER.readValue(answer, FirstSight.class);
  }

  public static void main(String[] arguments) {
    CountingStorage storage = new CountingStorage();
    String outcome;
    try {
      outcome = read(arguments[0], storage);
    } catch (ReadException e) {
      outcome = Text.code(e.problem().code()) + ": " + e.getMessage().replace(arguments[0], "");
    }
    long opened =
        storage.takeRequests().stream().filter(request -> request.startsWith("open")).count();
    Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElseThrow();
    System.out.println(Json.write(new FirstSight(outcome, opened, cpu.toMillis() / 1e3)));
  }

  private static String read(String folder, Storage storage) {
    TableName table = TableName.parse("local.large");
    CatalogSettings settings =
        CatalogSettings.of("local", "directory", Map.of()).withLocations(Map.of(table, folder));
    Lookup lookup =
        new DirectoryCatalog(settings, storage, () -> {})
            .locate(List.of(table), Map.of())
            .get(table);
    if (lookup instanceof Lookup.Failed failed) {
      throw failed.cause();
    }
    Observation observation =
        TableReader.read(
                ((Lookup.Found) lookup).pointer(),
                null,
                storage,
                Signals.scopeOf(TestConfiguration.DEFAULT_POLICY))
            .orElseThrow();
    Codec<Event> codec = StoredFormats.EVENT;
    Instant now = Instant.now();
    byte[] event =
        codec.encode(
            new Event.Read(
                Poll.of(table, 0, now, now, TestConfiguration.DEFAULT_POLICY), observation, false));
    Outcome outcome = Monitor.apply(null, codec.decode(event)).orElseThrow();
    StoredFormats.STATE.encode(outcome.state());
    IcebergFacts facts = observation.facts().iceberg();
    return "read %s: %s, %s, a record of %,d kB"
        .formatted(
            Locations.name(facts.metadataLocation()),
            Text.count(facts.footprint().snapshots(), "snapshot"),
            Text.count(
                outcome.state().details().state(Schemas.KEY).current().columns().size(), "column"),
            event.length / 1_000);
  }
}
