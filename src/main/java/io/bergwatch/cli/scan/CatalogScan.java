package io.bergwatch.cli.scan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.TableRules;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.model.event.Outage;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Signals;
import io.bergwatch.source.OutageDetector;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.TablePoller;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RateLimiter;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.manifest.ManifestRequest;
import io.bergwatch.source.storage.Storage;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Polls each table of a catalog once, and gives the result to the engine as the service does. */
public final class CatalogScan implements AutoCloseable {
  private static final int ATTEMPTS_WHEN_THROTTLED = 6;
  private static final int ATTEMPTS_AFTER_SERVER_ERROR = 2;

  /** Tables that cost less when they are located together. The first to be read asks for all. */
  private final class Batch {
    private final List<TableName> tables = new ArrayList<>();
    private final Map<TableName, Lookup> answers = new HashMap<>();
    private @Nullable Instant askedAt;

    /** Hands each answer out once, since it may hold a whole metadata file. A retry asks again. */
    synchronized Lookup take(TableName table) {
      if (!answers.containsKey(table)) {
        List<TableName> asked = askedAt == null ? tables : List.of(table);
        askedAt = requireNonNullElse(askedAt, now());
        answers.putAll(poller.locate(asked.stream().map(CatalogScan.this::request).toList()));
      }
      Lookup answer = requireNonNull(answers.remove(table));
      String hidden =
          " is listed but cannot be loaded. Unless it was dropped just now, check that the user may read it: some catalogs hide what they deny.";
      return answer instanceof Lookup.Missing
          ? new Lookup.Failed(new ReadException(Reason.NOT_FOUND, table + hidden))
          : answer;
    }
  }

  private final TablePoller poller;
  private final Configuration configuration;
  private final UnaryOperator<ReadScope> scope;
  private final Clock clock;

  /** Of the tables whose properties change their rules. */
  private final Map<TableName, Map<String, String>> properties = new ConcurrentHashMap<>();

  /** The scope turns what the service would read of a table into what this command needs. */
  public CatalogScan(
      CatalogSettings settings,
      Configuration configuration,
      UnaryOperator<ReadScope> scope,
      Clock clock) {
    RateLimiter limiter = new RateLimiter(settings.requestsPerSecond());
    this.poller =
        new TablePoller(limiter, Catalogs.open(settings, limiter), new OutageDetector(null), clock);
    this.configuration = configuration;
    this.scope = scope;
    this.clock = clock;
  }

  public String batchOf(TableName table) {
    return poller.catalog().batchOf(table);
  }

  public Storage storage(TableName table) {
    return poller.catalog().storage(table);
  }

  /** Throws the last {@link ReadException} if no attempt succeeds. */
  public Catalog.Listing list() {
    for (int attempts = 1; ; attempts++) {
      try {
        return poller.list();
      } catch (ReadException e) {
        if (attempts >= maxAttempts(e.problem())) {
          throw e;
        }
      }
    }
  }

  /** Reads the tables on that many threads. Each has a result, unless it is of another format. */
  public void read(List<TableName> tables, int threads, Consumer<TableResult> results) {
    poller.outages().watch(Set.copyOf(tables), true, Policy.DEFAULT_POLL_INTERVAL);
    Map<String, Batch> batches = new HashMap<>();
    Function<TableName, Batch> batchOf =
        table -> batches.computeIfAbsent(poller.catalog().batchOf(table), key -> new Batch());
    tables.forEach(table -> batchOf.apply(table).tables.add(table));
    Parallel.each(
        tables, threads, table -> read(table, batchOf.apply(table), null).ifPresent(results));
  }

  private Optional<TableResult> read(TableName table, Batch batch, @Nullable ManifestScan earlier) {
    // Thousands of tables must not each wait for a timeout.
    Outage outage = poller.outages().outage(now(), now());
    if (outage != null && outage.total()) {
      Problem cause = outage.problem();
      Problem skipped =
          new Problem(cause.code(), "Not tried, since the catalog is down: " + cause.message());
      PollResult failed = new PollResult(PollResult.Outcome.FAILED, null, skipped, true, 0);
      return Optional.of(evaluate(table, now(), null, null, failed));
    }
    for (int attempts = 1; ; attempts++) {
      Lookup lookup = batch.take(table);
      TablePoller.Request request = request(table);
      PollResult result = poller.read(request, lookup);
      if (result.outcome() == PollResult.Outcome.OTHER_FORMAT) {
        return Optional.empty();
      }
      if (result.observation() != null
          && adopts(table, result.observation().facts().ruleProperties())) {
        // The table's own rule may need more of its history, or its manifests.
        request = request(table);
        result = poller.read(request, lookup);
      }
      // The rate limiter makes the pause after throttling.
      if (result.problem() == null || attempts >= maxAttempts(result.problem())) {
        Pointer pointer = lookup instanceof Lookup.Found found ? found.pointer() : null;
        ManifestRequest wanted = request.manifestsAfter(lookup, result);
        TableManifests manifests = wanted == null ? null : new TableManifests(wanted, poller);
        return Optional.of(
            evaluate(
                table,
                requireNonNull(batch.askedAt),
                pointer,
                manifests,
                result.withManifests(manifests == null ? null : manifests.present(earlier))));
      }
    }
  }

  private boolean adopts(TableName table, Map<String, String> found) {
    TableRules before = rulesOf(table);
    properties.compute(table, (same, old) -> found.isEmpty() ? null : found);
    return !Signals.scopeOf(before.policy()).equals(Signals.scopeOf(rulesOf(table).policy()));
  }

  private TableRules rulesOf(TableName table) {
    return configuration.rulesFor(table, properties.getOrDefault(table, Map.of()));
  }

  /** Reads a table that may not exist yet. While it is unchanged, this costs one pointer check. */
  public Optional<TableResult> readAgain(TableName table, @Nullable TableResult earlier) {
    TableFacts facts =
        earlier == null || !isWhole(earlier.status()) ? null : earlier.status().facts();
    Batch batch = new Batch();
    batch.askedAt = now();
    TablePoller.Request request =
        new TablePoller.Request(
            table, request(table).scope(), facts, facts == null ? null : facts.tag(), now());
    Lookup lookup = requireNonNull(poller.locate(List.of(request)).get(table));
    if (lookup instanceof Lookup.Missing) {
      return Optional.empty();
    }
    if (lookup instanceof Lookup.Unchanged) {
      return Optional.ofNullable(earlier);
    }
    batch.answers.put(table, lookup);
    return read(table, batch, earlier == null ? null : earlier.details().state(ManifestScan.KEY));
  }

  private static boolean isWhole(TableStatus status) {
    return status.failure() == null
        && (status.manifests() == null || status.manifests().stage() == ManifestCursor.Stage.DONE);
  }

  private static int maxAttempts(Problem problem) {
    if (problem.code() == Reason.THROTTLED) {
      return ATTEMPTS_WHEN_THROTTLED;
    }
    return problem.code() == Reason.SERVER_ERROR ? ATTEMPTS_AFTER_SERVER_ERROR : 1;
  }

  private TablePoller.Request request(TableName table) {
    ReadScope normal = Signals.scopeOf(rulesOf(table).policy());
    return new TablePoller.Request(table, scope.apply(normal), null, null, now());
  }

  private TableResult evaluate(
      TableName table,
      Instant startedAt,
      @Nullable Pointer pointer,
      @Nullable TableManifests manifests,
      PollResult result) {
    TableRules rules = rulesOf(table);
    Poll poll = Poll.of(table, 0, startedAt, now(), rules.policy());
    Outcome outcome = Monitor.apply(null, result.toEvent(poll)).orElseThrow();
    List<Change> changes = outcome.changes().stream().map(FeedEntry::change).toList();
    return new TableResult(
        poll,
        rules,
        pointer,
        manifests,
        result.observation(),
        requireNonNull(outcome.state()),
        changes);
  }

  private Instant now() {
    return Instant.ofEpochMilli(clock.millis());
  }

  @Override
  public void close() {
    poller.close();
  }
}
