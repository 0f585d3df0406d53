package io.bergwatch.web.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.config.Flags;
import io.bergwatch.config.TypeValidators;
import io.bergwatch.evidence.report.EvidenceReader;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.evidence.EvidenceWriter;
import io.bergwatch.pipeline.lineage.CauseTracker;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.pipeline.notify.SharedState;
import io.bergwatch.pipeline.topology.TestPipeline;
import io.bergwatch.query.DetailsReader;
import io.bergwatch.query.RecentIncidents;
import io.bergwatch.query.lineage.Lineage;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.support.DiskSpace;
import io.bergwatch.upgrade.ReleasedData;
import io.bergwatch.web.ApiException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The API's classes over real tables, the real poll and the real topology, on a fake clock. */
final class TestApi implements AutoCloseable {
  static final Instant START = Instant.parse("2026-03-02T06:00:00Z");

  final TestPipeline pipeline = new TestPipeline();
  final StatusLookup lookup;
  final IncidentQueries incidents;
  final TableQueries tables;
  final SelfCheck selfCheck;
  final EvidenceSettings evidence;
  final CommandSender commands;
  Instant now = START;
  long freeBytes = 50L << 30;
  Function<Event, CompletableFuture<Void>> kafka = this::deliver;

  final Lineage lineage = new Lineage(pipeline.model());

  private final Path folder;
  private final Configuration configuration;
  private final RecentIncidents recent;
  private final Catalog catalog;
  private int transitionsSeen;

  TestApi(Path folder) throws IOException {
    this(folder, "");
  }

  /** With more rules, each an entry of a YAML list. */
  TestApi(Path folder, String rules) throws IOException {
    this.folder = Files.createDirectories(folder.resolve("lake"));
    String yaml =
        """
        external-url: https://bergwatch.example.com
        catalogs: {lake: {type: directory, warehouse: "%s"}}
        receivers: {hook: {type: webhook, url: "http://127.0.0.1:9/never"}}
        rules:
          - {match: "lake.sales.**", team: sales, notify: hook, freshness: {max-age: 1h}}
          - {match: "lake.sales.urgent", severity: critical}
        """;
    ConfigurationSource source =
        ConfigurationSource.open(
            Files.writeString(
                folder.resolve("bergwatch.yaml"), yaml.formatted(this.folder) + rules.indent(2)),
            Flags.NONE,
            new TypeValidators(Catalogs.types(), any -> {}, Set.of("webhook"), any -> {}));
    Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    Notifier notifier =
        new Notifier(
            pipeline.cluster(), SharedState.of(pipeline.model(), this::deliver, clock), clock);
    configuration = source.current();
    catalog = Catalogs.open(configuration.catalogs().get(0), () -> {});
    recent = new RecentIncidents(pipeline.cluster(), clock);
    recent.whenCaughtUp().complete(null);
    lookup = new StatusLookup(pipeline.model(), recent);
    evidence = configuration.evidence().located(folder).orElseThrow();
    EvidenceReader reader = new EvidenceReader(() -> Optional.of(evidence));
    incidents = new IncidentQueries(lookup, notifier, reader, source, clock);
    tables =
        new TableQueries(
            lookup, new DetailsReader(pipeline.cluster()), lineage, incidents, source, clock);
    selfCheck =
        new SelfCheck(
            lookup,
            source,
            notifier,
            new EvidenceWriter(
                pipeline.cluster(), Optional::empty, () -> false, () -> false, reader, clock),
            new DiskSpace(folder, () -> freeBytes, 100L << 30),
            clock);
    commands = new CommandSender(lookup, event -> kafka.apply(event), clock);
  }

  /** A table at a path such as {@code sales/orders}, loaded once, that many minutes ago. */
  LocalTable create(String path, int minutesAgo) {
    Instant loaded = now.minusSeconds(60L * minutesAgo);
    return LocalTable.create(folder.resolve(path), LocalTable.ORDERS, loaded).at(loaded).append(10);
  }

  /** Copies one of the real UniForm tables to that path. */
  void copyUniform(String name, String path) throws IOException {
    ReleasedData.copy(Path.of("src/test/resources/tables/uniform", name), folder.resolve(path));
  }

  /** Moves the clock on a second, and polls every table that is listed. */
  TestApi poll() {
    now = now.plusSeconds(1);
    for (TableName table : catalog.list().tables()) {
      pipeline.poll(catalog, table, configuration.policyFor(table), now);
    }
    return heartbeat(null);
  }

  CauseTracker causeTracker() {
    return new CauseTracker(
        pipeline.model(),
        lineage,
        () -> configuration,
        key -> true,
        pipeline::send,
        ((InstantSource) () -> now).withZone(ZoneOffset.UTC));
  }

  TestApi heartbeat(Outage outage) {
    int all = pipeline.model().tables().size();
    List<Progress> shards =
        IntStream.range(0, pipeline.cluster().shards())
            .mapToObj(shard -> new Progress(shard, shard == 0 ? all : 0, now, 0))
            .toList();
    var unused =
        deliver(
            new Event.Heartbeat(
                "lake",
                "directory",
                now,
                Alerting.DEFAULT,
                Duration.ZERO,
                shards,
                outage,
                null,
                false,
                List.of()));
    return this;
  }

  CompletableFuture<Void> deliver(Event event) {
    pipeline.send(event);
    for (List<Transition> all = pipeline.transitions();
        transitionsSeen < all.size();
        transitionsSeen++) {
      recent.put(all.get(transitionsSeen), transitionsSeen);
    }
    return CompletableFuture.completedFuture(null);
  }

  TableProfile profile(String table) {
    TableStatus status = lookup.table(table);
    return tables.report(status, Optional.of(pipeline.details(status.table())));
  }

  Incident incidentOf(String table) {
    return lookup.table(table).incidents().open().get(0);
  }

  /** From a query string that needs no decoding. */
  static Parameters query(String text, List<String> known) {
    Map<String, List<String>> values = new HashMap<>();
    for (String pair : text.isEmpty() ? new String[0] : text.split("&", -1)) {
      String[] parts = pair.split("=", 2);
      values.computeIfAbsent(parts[0], name -> new ArrayList<>()).add(parts[1]);
    }
    return Parameters.strict(values, known);
  }

  /** As {@code 404 no_such_table: message}. */
  static String error(Runnable request) {
    ApiException error = catchThrowableOfType(ApiException.class, request::run);
    assertThat(error).as("the error").isNotNull();
    ApiException.Cause cause = error.reply().error();
    return error.status() + " " + cause.code() + ": " + cause.message();
  }

  @Override
  public void close() {
    catalog.close();
    pipeline.close();
  }
}
