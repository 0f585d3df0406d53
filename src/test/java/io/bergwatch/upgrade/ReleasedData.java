package io.bergwatch.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.Topic;
import io.bergwatch.pipeline.notify.Inbox;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;

/**
 * Has a release write the archive that {@link ReleasedDataIT} opens: its data directory, the lake
 * that it watched, its last answers from the API, and commits to be made later.
 *
 * <p>Arguments: the release's launcher, an empty folder to work in, and the zip file to write.
 */
public final class ReleasedData {
  static final List<String> TABLES =
      List.of("stale", "snoozed", "drifted", "hourly", "shrunk", "steady");

  private static final Duration DAY = Duration.ofDays(1);

  private final Path folder;
  private final Product release;
  private final Inbox hook;

  private ReleasedData(Path folder, Product release, Inbox hook) {
    this.folder = folder;
    this.release = release;
    this.hook = hook;
  }

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createDirectories(Path.of(arguments[1]));
    try (Inbox hook = new Inbox();
        Product release = Product.in(folder).from(Path.of(arguments[0]))) {
      new ReleasedData(folder, release, hook).write();
    }
    try (FileSystem zip =
        FileSystems.newFileSystem(Path.of(arguments[2]), Map.of("create", true))) {
      for (String part : List.of("data", "lake", "later", "answers.json")) {
        copy(folder.resolve(part), zip.getPath(part));
      }
    }
  }

  static Path configure(Path folder, Inbox hook) throws IOException {
    return Files.writeString(
        folder.resolve("bergwatch.yaml"),
        """
        poll-interval: 500ms
        catalogs: {lake: {type: directory, warehouse: "%s"}}
        receivers: {hook: {type: webhook, url: "%s"}}
        rules:
          - {match: "lake.**", team: data, notify: [hook]}
          - {match: [lake.stale, lake.snoozed], freshness: {max-age: 1h}}
          - {match: lake.hourly, freshness: {max-age: auto}}
          - {match: lake.shrunk, volume: {settle: 0s}}
        """
            .formatted(folder.resolve("lake"), hook.url()));
  }

  /** Copies a file or a tree, less the files that exist already and RocksDB's own log. */
  public static void copy(Path from, Path to) throws IOException {
    try (Stream<Path> tree = Files.walk(from)) {
      for (Path path : tree.toList()) {
        Path target = to.resolve(from.relativize(path).toString());
        if (Files.isDirectory(path)) {
          Files.createDirectories(target);
        } else if (Files.notExists(target) && !path.getFileName().toString().startsWith("LOG")) {
          Files.copy(path, target);
        }
      }
    }
  }

  private void write() throws Exception {
    Instant now = Instant.now();
    create("stale", now.minus(DAY));
    create("snoozed", now.minus(DAY));
    LocalTable drifted = create("drifted", now);
    LocalTable shrunk = create("shrunk", now);
    create("steady", now);
    LocalTable hourly = create("hourly", now.minus(Duration.ofHours(110)));
    for (int hoursAgo = 109; hoursAgo >= 10; hoursAgo--) {
      hourly.at(now.minus(Duration.ofHours(hoursAgo))).append(10);
    }
    release.serve("--config", configure(folder, hook).toString());
    release.eventually(() -> assertThat(hook.accepted()).hasSize(3));
    keepRecordsForEver();

    hook.answer(500);
    // From here on, only the stored state knows the rhythm.
    hourly.at(Instant.now()).expire(1);
    drifted.at(Instant.now()).updateSchema(schema -> schema.renameColumn("customer", "client"));
    shrunk.at(Instant.now()).overwrite(10);
    release.eventually(() -> assertThat(incidents()).hasSize(5));
    release.post(
        "/api/v1/incidents/" + incidentOf("drifted") + "/acknowledge", "{\"note\": \"mine\"}");
    snoozeForEver("snoozed");
    release.eventually(
        () ->
            assertThat(incidents().findValuesAsText("state")).contains("acknowledged", "snoozed"));
    release.eventually(
        () ->
            assertThat(release.json("/api/v1/tables/lake.hourly").at("/layout/snapshots").asInt())
                .isOne());

    ObjectNode answers = Json.MAPPER.createObjectNode();
    TABLES.forEach(table -> answers.set(table, release.json("/api/v1/tables/lake." + table)));
    Files.writeString(folder.resolve("answers.json"), answers.toPrettyString());
    release.stop();

    Path before = folder.resolve("before");
    removeAllButMetadata(folder.resolve("lake"));
    copy(folder.resolve("lake"), before);
    drifted.at(Instant.now()).updateSchema(schema -> schema.renameColumn("client", "customer"));
    Files.move(folder.resolve("lake"), folder.resolve("later"));
    Files.move(before, folder.resolve("lake"));
  }

  private LocalTable create(String name, Instant at) {
    return LocalTable.create(folder.resolve("lake/" + name), LocalTable.ORDERS, at)
        .at(at)
        .append(1_000);
  }

  private JsonNode incidents() {
    return release.json("/api/v1/incidents").get("incidents");
  }

  private String incidentOf(String table) {
    return release.json("/api/v1/tables/lake." + table).at("/openIncidents/0").asText();
  }

  /** The archive is opened years later, when the usual retention would have emptied the topics. */
  private void keepRecordsForEver() throws Exception {
    AlterConfigOp forEver =
        new AlterConfigOp(new ConfigEntry("retention.ms", "-1"), AlterConfigOp.OpType.SET);
    try (Admin admin = release.cluster().admin()) {
      for (Topic topic : List.of(Topic.EVENTS, Topic.CHANGES, Topic.INCIDENTS)) {
        ConfigResource resource =
            new ConfigResource(ConfigResource.Type.TOPIC, release.cluster().topic(topic));
        admin.incrementalAlterConfigs(Map.of(resource, List.of(forEver))).all().get();
      }
    }
  }

  /** Sent as an event, because the API allows a snooze of 90 days at most. */
  private void snoozeForEver(String table) throws Exception {
    String command =
        """
        {"v":1,"type":"command","key":"lake.%s","incidentId":"%s","action":\
        {"kind":"snooze","at":"%s","note":"backfill","until":"2999-01-01T00:00:00.000Z"}}"""
            .formatted(table, incidentOf(table), Json.time(Instant.now()));
    try (KafkaProducer<String, byte[]> producer = release.cluster().producer()) {
      producer
          .send(
              new ProducerRecord<>(
                  release.cluster().topic(Topic.EVENTS),
                  "lake." + table,
                  command.getBytes(StandardCharsets.UTF_8)))
          .get();
    }
  }

  /** Keeps the archive small: manifests are not read, nor all of a table's older metadata files. */
  private static void removeAllButMetadata(Path lake) throws IOException {
    try (Stream<Path> tree = Files.walk(lake)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        if (file.toString().matches(".*\\.avro|.*/hourly/metadata/(000|v)\\d\\d?\\D.*")) {
          Files.delete(file);
        }
      }
    }
  }
}
