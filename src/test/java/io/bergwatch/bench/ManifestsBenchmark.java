package io.bergwatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Signals;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.history.TableReader;
import io.bergwatch.source.manifest.ManifestRequest;
import io.bergwatch.source.manifest.ManifestScanner;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.commons.io.file.PathUtils;
import org.apache.iceberg.*;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** What event time and nulls cost on a table of many files. Run by {@code dev/bench manifests}. */
public final class ManifestsBenchmark {
  private static final String EVENT_TIME =
      "event-time: {column: event_ts, max-age: 6h, per: region, complete: day}";
  private static final String RULE = EVENT_TIME + "\nnulls: on";
  private static final int COLUMNS = 12;
  private static final int REGIONS = 10;
  private static final int FILES_PER_COMMIT = 10_000;
  private static final int FILES_PER_DAY = 1_000;
  private static final int APPENDS = 40;
  private static final int WARM_UP_ROUNDS = 10;

  private final LocalTable table;
  private final Random random = new Random(1);
  private final Instant start =
      Instant.now().minus(Duration.ofDays(1_001)).truncatedTo(ChronoUnit.DAYS);
  private final Path folder;
  private int files;

  private ManifestsBenchmark(Path folder, int count) {
    this.folder = folder;
    List<Types.NestedField> columns =
        new ArrayList<>(
            List.of(
                Types.NestedField.optional(1, "event_ts", Types.TimestampType.withZone()),
                Types.NestedField.optional(2, "region", Types.StringType.get())));
    for (int id = 3; id <= COLUMNS; id++) {
      columns.add(Types.NestedField.optional(id, "c" + id, Types.LongType.get()));
    }
    PartitionSpec spec =
        PartitionSpec.builderFor(new Schema(columns)).identity("region").day("event_ts").build();
    table = LocalTable.create(folder, spec, Map.of(), Instant.now());
    while (files < count) {
      append(FILES_PER_COMMIT);
    }
  }

  public static void main(String[] arguments) throws IOException {
    Path folder = Files.createTempDirectory("bergwatch-manifests");
    try {
      ManifestsBenchmark small = new ManifestsBenchmark(folder.resolve("small"), 10_000);
      ManifestsBenchmark large = new ManifestsBenchmark(folder.resolve("large"), 1_000_000);
      Subject.report(
          "Metadata of 1,000,000 files",
          "%d MB",
          PathUtils.sizeOfDirectory(large.folder) / 1_000_000);
      large.firstSight(folder);
      List<String> ofSmall = small.commits();
      List<String> ofLarge = large.commits();
      StoredState firstOfSmall = poll(null, ofSmall.get(0));
      StoredState firstOfLarge = poll(null, ofLarge.get(0));
      for (int round = 0; round < WARM_UP_ROUNDS; round++) {
        costOfAppend(firstOfSmall, ofSmall);
        costOfAppend(firstOfLarge, ofLarge);
      }
      double cheap = costOfAppend(firstOfSmall, ofSmall);
      double dear = costOfAppend(firstOfLarge, ofLarge);
      Subject.report(
          "CPU for an append",
          "%.2f ms at 10,000 files, %.2f ms at 1,000,000: %.2f times",
          cheap,
          dear,
          dear / cheap);
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  /** Each figure is that of a whole process. */
  private void firstSight(Path work) throws IOException {
    Path report = work.resolve("report");
    double python =
        Baselines.cpuSeconds(
            report,
            System.getenv("INTEROP_PYTHON"),
            "src/test/resources/bench/inspect_partitions.py",
            table.metadataLocation());
    assertThat(Files.readString(report).strip()).isEqualTo("" + files);
    Subject.report("CPU of PyIceberg's inspect.partitions()", "%.1f s", python);
    for (String rule : List.of(EVENT_TIME, RULE)) {
      Path rules =
          Files.writeString(work.resolve("rules.yaml"), "rules:\n- match: '**'\n" + rule.indent(2));
      double own =
          Baselines.cpuSeconds(
              report,
              "env",
              "JAVA_OPTS=-Xmx256m",
              "bin/bergwatch",
              "check",
              "--json",
              "--config",
              rules.toString(),
              folder.toString());
      JsonNode found = Json.MAPPER.readTree(report.toFile()).at("/tables/0");
      assertThat(found.at("/eventTime/partitions").findValuesAsText("bound"))
          .hasSize(REGIONS)
          .containsOnly("exact");
      assertThat(found.at("/nulls/shares")).hasSize(rule.equals(RULE) ? COLUMNS : 0);
      Subject.report(
          "CPU of check in 256 MiB, " + (rule.equals(RULE) ? "with nulls" : "event time"),
          "%.1f s: 1/%.1f",
          own,
          python / own);
    }
  }

  /** The present metadata file, and those of further appends of one file for each region. */
  private List<String> commits() {
    List<String> locations = new ArrayList<>(List.of(table.metadataLocation()));
    for (int number = 0; number < APPENDS; number++) {
      append(REGIONS);
      locations.add(table.metadataLocation());
    }
    return locations;
  }

  private static double costOfAppend(StoredState first, List<String> commits) {
    long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
    StoredState state = first;
    for (String location : commits.subList(1, commits.size())) {
      state = poll(state, location);
    }
    return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before) / 1e6 / APPENDS;
  }

  /** All that a commit causes but Kafka's own work: the reads, the rules and the codecs. */
  private static StoredState poll(StoredState state, String location) {
    Policy policy = TestConfiguration.policy(RULE);
    ReadScope scope = Signals.scopeOf(policy);
    Storage storage = new LocalStorage();
    TableName name = TableName.parse("lake.db.t");
    TableStatus status = state == null ? null : (TableStatus) state.status();
    Instant now = Instant.now();
    Pointer pointer = Pointer.to(location).withMetadataRead(storage);
    Observation observation =
        TableReader.read(pointer, status == null ? null : status.facts(), storage, scope)
            .orElseThrow();
    ManifestScan scan =
        ManifestScanner.scan(
            new ManifestRequest(name, scope.manifests(), location, pointer.branch("main"), now),
            state == null ? null : state.details().state(ManifestScan.KEY),
            storage,
            () -> false);
    assertThat(scan.cursor().stage()).isEqualTo(ManifestCursor.Stage.DONE);
    Event event =
        new Event.Read(
            Poll.of(name, status == null ? 0 : status.revision(), now, now, policy),
            observation,
            false,
            scan);
    Outcome outcome =
        Monitor.apply(state, StoredFormats.EVENT.decode(StoredFormats.EVENT.encode(event)))
            .orElseThrow();
    return StoredFormats.STATE.decode(StoredFormats.STATE.encode(outcome.state()));
  }

  private void append(int count) {
    AppendFiles append = table.iceberg().newFastAppend();
    for (int number = 0; number < count; number++) {
      append.appendFile(nextFile());
    }
    append.commit();
  }

  /** With all the metrics that Spark writes by default. */
  private DataFile nextFile() {
    String region = "region-" + files % REGIONS;
    Instant time = start.plusMillis(files++ * Duration.ofDays(1).toMillis() / FILES_PER_DAY);
    long rows = 50_000L + random.nextInt(50_000);
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (int id = 1; id <= COLUMNS; id++) {
      sizes.put(id, (long) random.nextInt(1 << 20));
      values.put(id, rows);
      nulls.put(id, id <= 2 ? 0L : random.nextInt(1_000));
      long least = id == 1 ? time.toEpochMilli() * 1_000 : random.nextInt(1_000);
      lower.put(id, Conversions.toByteBuffer(Types.LongType.get(), least));
      upper.put(
          id, Conversions.toByteBuffer(Types.LongType.get(), least + random.nextInt(60_000_000)));
    }
    lower.put(2, Conversions.toByteBuffer(Types.StringType.get(), region));
    upper.put(2, lower.get(2));
    PartitionSpec spec = table.iceberg().spec();
    PartitionData partition = new PartitionData(spec.partitionType());
    partition.set(0, region);
    partition.set(1, (int) ChronoUnit.DAYS.between(Instant.EPOCH, time));
    return DataFiles.builder(spec)
        .withPath(
            "%s/data/%s/%s.parquet"
                .formatted(
                    folder,
                    spec.partitionToPath(partition),
                    new UUID(random.nextLong(), random.nextLong())))
        .withPartition(partition)
        .withFileSizeInBytes(rows * 100)
        .withMetrics(new Metrics(rows, sizes, values, nulls, Map.of(), lower, upper))
        .build();
  }
}
