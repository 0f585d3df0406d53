package io.bergwatch.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.Product;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.evidence.report.EvidenceReader;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.evidence.store.TestEvidence;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.evidence.StateChange;
import io.bergwatch.model.evidence.StateChange.State;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.evidence.EvidenceStatus;
import io.bergwatch.pipeline.evidence.EvidenceWriter;
import io.bergwatch.pipeline.lineage.SimulatedLake;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Rows from Kafka into the evidence tables, and a month's report on 10,000 tables from the packaged
 * product.
 */
public final class EvidenceBenchmark {
  private static final int COMMITS = 1_000_000;
  private static final int TABLES = 10_000;
  private static final int DAYS = 31;

  public static void main(String[] arguments) throws Exception {
    writing(Subject.folder("evidence-writing"));
    reporting(Subject.folder("evidence-report"));
    System.exit(0);
  }

  private static void writing(Path folder) throws IOException {
    Cluster cluster = TestBroker.cluster();
    cluster.prepareTopics();
    cluster.prepareStatesTopic();
    Random random = new Random(1);
    try (KafkaProducer<String, byte[]> producer = cluster.producer()) {
      for (int number = 0; number < COMMITS; number++) {
        FeedEntry commit =
            TestEvidence.commit(
                "lake.db.t" + number % TABLES, random.nextLong() >>> 8, Instant.now());
        var unused =
            producer.send(
                new ProducerRecord<>(
                    cluster.topic(Topic.CHANGES),
                    commit.table().toString(),
                    StoredFormats.CHANGE.encode(commit)));
      }
    }
    EvidenceSettings settings = TestEvidence.in(folder);
    long began = System.nanoTime();
    EvidenceStatus status =
        new EvidenceWriter(
                cluster,
                () -> Optional.of(settings),
                () -> true,
                () -> false,
                new EvidenceReader(Optional::empty),
                Clock.systemUTC())
            .update(settings);
    double seconds = (System.nanoTime() - began) / 1e9;
    assertThat(status.problem()).isNull();
    assertThat(status.backlog()).isZero();
    Subject.report(
        "1,000,000 commits from Kafka into the tables",
        "%.1f s, %,.0f rows a second, %d MB on disk",
        seconds,
        COMMITS / seconds,
        FileUtils.sizeOfDirectory(folder.toFile()) / 1_000_000);
  }

  /** Each day, a fifth of the tables are stale once, with an incident. */
  private static void reporting(Path folder) throws IOException {
    Instant firstDay = Instant.now().truncatedTo(ChronoUnit.DAYS).minus(Duration.ofDays(DAYS + 1));
    Product product = Product.in(folder).with("JAVA_OPTS", "-Xmx256m");
    EvidenceSettings settings = TestEvidence.in(product.dataDirectory());
    SimulatedLake lake =
        new SimulatedLake("- {match: '**', freshness: {max-age: 1m}}", 1).load("t").minutes(3);
    Random random = new Random(1);
    for (int day = 0; day < DAYS; day++) {
      Instant midnight = firstDay.plus(Duration.ofDays(day));
      List<Layouts.Recorded> states = new ArrayList<>();
      List<Transition> steps = new ArrayList<>();
      for (int number = 0; number < TABLES; number++) {
        StateChange fresh =
            new StateChange(
                "lake.db.t" + number,
                midnight,
                State.FRESH,
                "team" + number % 50,
                "expected every 1 h",
                0.995,
                null,
                null);
        states.add(new Layouts.Recorded(fresh, midnight));
        if (random.nextInt(5) == 0) {
          Instant deadline = midnight.plusSeconds(random.nextInt(80_000));
          Instant end = deadline.plusSeconds(1L + random.nextInt(6_000));
          states.add(
              new Layouts.Recorded(
                  fresh.withAt(deadline).withState(State.STALE).withMissedDeadline(deadline),
                  deadline));
          states.add(new Layouts.Recorded(fresh.withAt(end), end));
          Incident opened =
              lake.incidentOf("t")
                  .withId(day + "-" + number)
                  .withTable(TableName.parse(fresh.table()))
                  .withTeam(fresh.team())
                  .withOpenedAt(deadline);
          steps.add(Transition.opening(deadline, opened));
          steps.add(
              new Transition(
                  Transition.Step.RESOLVED,
                  end,
                  opened.withSequence(2).withResolvedAt(end),
                  opened.routing(),
                  null));
        }
      }
      TestEvidence.append(
          settings, Layouts.TABLE_STATES, states, midnight.plus(Duration.ofDays(1)));
      TestEvidence.append(settings, Layouts.INCIDENTS, steps, midnight.plus(Duration.ofDays(1)));
    }
    String from = firstDay.toString();
    String to = firstDay.plus(Duration.ofDays(DAYS)).toString();
    for (String by : List.of("team", "table")) {
      measure(
          "the command, by " + by,
          () ->
              product
                  .run(
                      "report",
                      "--from",
                      from,
                      "--to",
                      to,
                      "--by",
                      by,
                      "--format",
                      "json",
                      "--data-dir",
                      product.dataDirectory().toString())
                  .out());
    }
    try (product) {
      product.serve(Files.createDirectory(folder.resolve("lake")).toString());
      for (String by : List.of("team", "table", "team")) {
        measure(
            "the service, by " + by,
            () ->
                product
                    .get("/api/v1/reports/freshness?from=%s&to=%s&by=%s".formatted(from, to, by))
                    .body());
      }
    }
  }

  private static void measure(String what, Supplier<String> report) throws IOException {
    long began = System.nanoTime();
    String json = report.get();
    double seconds = (System.nanoTime() - began) / 1e9;
    JsonNode total = Json.MAPPER.readTree(json).path("total");
    assertThat(total.at("/seconds/fresh").asLong() + total.at("/seconds/stale").asLong())
        .isEqualTo(86_400L * DAYS * TABLES);
    Subject.report(
        "a month's report in 256 MiB: " + what,
        "%.1f s, with %,d incidents",
        seconds,
        total.at("/incidents/stale").asInt());
  }
}
