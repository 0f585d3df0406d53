package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.pipeline.lineage.CauseTracker;
import io.bergwatch.support.json.Json;
import io.bergwatch.upgrade.ReleasedData;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LineageResourceTest {
  private static final Path SPARK = Path.of("src/test/resources/lineage");

  @TempDir Path folder;
  private TestApi api;
  private LineageResource resource;
  private CauseTracker tracker;

  @BeforeEach
  void start() throws IOException {
    api = new TestApi(folder, "- {match: lake.mart.z, freshness: {max-age: 1h}}");
    resource = new LineageResource(api.lookup, api.lineage, api.commands);
    tracker = api.causeTracker();
  }

  @AfterEach
  void stop() {
    tracker.close();
    api.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void sparksEventsInAnyOrderAndTwiceGiveItsEdgesAndTheFailedRun(int seed) throws IOException {
    ReleasedData.copy(SPARK.resolve("lake"), folder.resolve("lake"));
    api.now = Instant.parse("2026-12-25T16:20:00Z");
    api.poll();
    List<String> events = new ArrayList<>(Files.readAllLines(SPARK.resolve("events.ndjson")));
    events.addAll(List.copyOf(events));
    Collections.shuffle(events, new Random(seed));

    events.forEach(this::post);
    api.now = api.now.plus(Duration.ofHours(2));
    settle();

    assertThat(edges())
        .containsExactly(
            "raw.a > staging.x", "raw.b > staging.x", "staging.x > mart.y", "staging.x > mart.z");
    assertThat(resource.get().unmatched()).isEmpty();
    assertThat(api.incidentOf("lake.mart.z").summary())
        .contains(
            "its own job is at fault", "mart_z` failed at 2026-12-25 16:18 UTC", "' is not true");
    assertThat(api.profile("lake.staging.x").downstream()).hasSize(2);
  }

  @Test
  void aCompletedRunPollsItsOutputsAndAnotherEventDoesNot() {
    create("a", "b");

    assertThat(post(event("START", named("a"), named("b"))).polled()).isEmpty();
    assertThat(post(event("COMPLETE", named("a"), named("b"))).polled())
        .hasToString("[lake.sales.b]");
    assertThat(api.lookup.table("lake.sales.b").refreshRequestedAt()).isEqualTo(api.now);
  }

  @ParameterizedTest
  @CsvSource({
    "trino://coordinator:8080, lake.sales.a, 1",
    "trino://coordinator:8080, iceberg.SALES.A, 1",
    "arn:aws:glue:eu-west-1:123456789012, table/sales/a, 1",
    "hive://metastore:9083, sales.a, 1",
    "postgres://orders:5432, shop.sales.a, 0",
    "kafka://broker:9092, sales.a, 0"
  })
  void aNameMatchesOnlyFromASystemThatHasIcebergTables(String namespace, String name, int edges) {
    create("a", "b");

    post(event("COMPLETE", dataset(namespace, name), named("b")));

    assertThat(edges()).hasSize(edges);
    assertThat(resource.get().unmatchedCount()).isEqualTo(1 - edges);
  }

  @Test
  void aBreakingChangeNamesItsReadersAndTheirColumns() {
    LocalTable source = api.create("sales/a", 1);
    create("b", "c", "d");
    post(event("COMPLETE", named("a"), reading("b", "id")));
    post(event("COMPLETE", named("a"), reading("c", "amount")));
    post(event("COMPLETE", named("a"), named("d")));

    source.at(api.now).updateSchema(schema -> schema.renameColumn("amount", "total"));
    settle();

    assertThat(api.incidentOf("lake.sales.a").summary())
        .endsWith(
            "It is read by `lake.sales.c` (`amount`), `lake.sales.d`, `lake.sales.b` (other columns)");
  }

  @Test
  void noPasswordInAnEventIsStored() {
    create("b");
    ObjectNode event =
        event(
            "FAIL",
            dataset("postgres://etl:hunter2-secret@orders:5432", "shop.orders"),
            named("b"));
    event
        .withObject("/run/facets/errorMessage")
        .put(
            "message", "Refused: jdbc:postgresql://orders/shop?password=hunter2-secret\nat Driver");
    event.withObject("/job/facets/sql").put("query", "SET password = 'hunter2-secret'");

    post(event);

    String stored =
        Stream.of(Topic.values())
            .flatMap(topic -> api.pipeline.records(topic).stream())
            .map(record -> record.key + new String(record.value, UTF_8))
            .collect(joining());
    assertThat(stored).contains("Refused: jdbc:postgresql").doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      []                                                     | The body is not one JSON object
      {} {}                                                  | The body is not one JSON object
      {}                                                     | The job.name is missing
      {"job": {"name": "j"}, "run": {}}                      | The run.runId is missing
      {"job": {"name": "j"}, "eventTime": "today"}           | is not a time
      {"job": {"name": "j"}, "eventTime": "2026-01-01T00:00:00", "inputs": {}}   | is not a list
      {"job": {"name": "j"}, "eventTime": "2026-01-01T00:00:00", "inputs": [7]}  | The namespace of a dataset is missing
      """)
  void aBadEventIsRefusedWithTheCause(String body, String cause) {
    assertThat(TestApi.error(() -> post(body))).startsWith("400 bad_request: ").contains(cause);
  }

  @Test
  void aBodyThatInflatesPastTheLimitIsRefused() throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (OutputStream gzip = new GZIPOutputStream(body)) {
      gzip.write(new byte[OpenLineageEvents.MAX_BYTES + 1]);
    }

    assertThat(
            TestApi.error(
                () -> OpenLineageEvents.read(new ByteArrayInputStream(body.toByteArray()), true)))
        .startsWith("413 too_large: The event is over 10 MiB");
  }

  @Test
  void aRunWithTooManyEdgesIsRefused() {
    ObjectNode event = event("COMPLETE", named("a"), named("b"));
    for (int number = 0; number < 100; number++) {
      event.withArray("inputs").add(named("in" + number));
      event.withArray("outputs").add(named("out" + number));
    }

    assertThat(TestApi.error(() -> post(event)))
        .startsWith("413 too_large")
        .contains("10,000 pairs");
  }

  private void create(String... tables) {
    Stream.of(tables).forEach(table -> api.create("sales/" + table, 1));
    api.poll();
  }

  private void settle() {
    for (int round = 0; round < 3; round++) {
      api.poll();
      tracker.update();
    }
  }

  private List<String> edges() {
    tracker.update();
    return api.pipeline.model().tables().stream()
        .map(TableStatus::table)
        .flatMap(
            table ->
                api.lineage.graph().upstream(table).stream()
                    .map(input -> (input + " > " + table).replace("lake.", "")))
        .sorted()
        .toList();
  }

  private LineageResource.Receipt post(Object event) {
    return resource.take(
        OpenLineageEvents.read(new ByteArrayInputStream(event.toString().getBytes(UTF_8)), false));
  }

  private ObjectNode event(String type, ObjectNode input, ObjectNode output) {
    ObjectNode event =
        Json.MAPPER.createObjectNode().put("eventType", type).put("eventTime", api.now.toString());
    event.putObject("run").put("runId", "run-of-" + output.get("name").asText());
    event.putObject("job").put("namespace", "etl").put("name", "build");
    event.putArray("inputs").add(input);
    event.putArray("outputs").add(output);
    return event;
  }

  private static ObjectNode reading(String table, String columnOfA) {
    ObjectNode output = named(table);
    output
        .withArray("/facets/columnLineage/fields/out/inputFields")
        .add(named("a").put("field", columnOfA));
    return output;
  }

  private static ObjectNode named(String table) {
    return dataset("trino://coordinator:8080", "lake.sales." + table);
  }

  private static ObjectNode dataset(String namespace, String name) {
    return Json.MAPPER.createObjectNode().put("namespace", namespace).put("name", name);
  }
}
