package io.bergwatch.source.history;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.check.TableReport;
import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.config.Flags;
import io.bergwatch.config.TableRules;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.config.TypeValidators;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.StoredState;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.pipeline.topology.TestPipeline;
import io.bergwatch.query.StatusView;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One table's folder, watched through the real catalog, poller, codecs and topology. */
final class WatchedFolder implements AutoCloseable {
  private static final TableName TABLE = TableName.parse("local.table");

  final CountingStorage storage = new CountingStorage();
  private final TestPipeline pipeline = new TestPipeline();
  private final Catalog catalog;
  private Policy policy = TestConfiguration.DEFAULT_POLICY;
  private int changesTaken;

  WatchedFolder(Path folder) {
    CatalogSettings settings =
        CatalogSettings.of("local", "directory", Map.of())
            .withLocations(Map.of(TABLE, folder.toString()));
    catalog = new DirectoryCatalog(settings, storage, () -> {});
  }

  /** Takes the keys of a rule, as in {@code freshness: {max-age: 1h}}. */
  WatchedFolder withRule(String rule) throws IOException {
    Path file = Files.createTempFile("bergwatch", ".yaml");
    try {
      Files.writeString(
          file,
          "catalogs: {local: {type: directory, warehouse: /lake}}\nrules:\n  - {match: \"**\", "
              + rule
              + "}\n");
      TypeValidators checks =
          new TypeValidators(Catalogs.types(), settings -> {}, Set.of(), settings -> {});
      policy = ConfigurationSource.open(file, Flags.NONE, checks).current().policyFor(TABLE);
    } finally {
      Files.delete(file);
    }
    return this;
  }

  /** Polls, and returns what that added to the changes topic. */
  List<Change> poll() {
    pipeline.poll(catalog, TABLE, policy, Instant.now().truncatedTo(ChronoUnit.MILLIS));
    List<Change> all = changes();
    List<Change> added = all.subList(changesTaken, all.size());
    changesTaken = all.size();
    return added;
  }

  /** Like {@link #poll}, with a short summary of each change. */
  List<String> pollSummaries() {
    return poll().stream().map(WatchedFolder::summarize).toList();
  }

  static String summarize(Change change) {
    if (change instanceof Change.Commit commit) {
      return Text.code(commit.effect());
    }
    if (change instanceof Change.DeltaCommit commit) {
      return "delta "
          + commit.version()
          + " "
          + Text.code(commit.effect())
          + (commit.changesSchema() ? " schema" : "");
    }
    if (change instanceof Change.FieldChange field) {
      return Text.code(field.field().kind()) + " " + field.field().path();
    }
    return change.getClass().getSimpleName();
  }

  List<Change> changes() {
    return pipeline.changes().stream().map(FeedEntry::change).toList();
  }

  TableStatus status() {
    return pipeline.status(TABLE);
  }

  TableDetails details() {
    return pipeline.details(TABLE);
  }

  LastChange lastData() {
    return status().measurement(Freshness.KEY).data().claimed();
  }

  UniformLag lag() {
    return status().measurement(UniformLag.KEY);
  }

  List<IncidentKind> incidents() {
    return status().incidents().open().stream().map(Incident::kind).toList();
  }

  List<String> warnings() {
    return StatusView.warnings(status()).stream().map(Warning::code).toList();
  }

  int events() {
    return pipeline.records(Topic.EVENTS).size();
  }

  /** What {@code check --json} would print of the service's state. */
  JsonNode report() {
    Poll poll = Poll.of(TABLE, 0, Instant.now(), Instant.now(), policy);
    return Json.MAPPER.valueToTree(
        TableReport.of(
            new TableResult(
                poll,
                new TableRules(poll.policy(), null, List.of(), null, List.of()),
                null,
                null,
                null,
                new StoredState(status(), details()),
                changes()),
            null));
  }

  @Override
  public void close() {
    pipeline.close();
  }
}
