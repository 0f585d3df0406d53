package io.bergwatch.cli.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.config.Configuration;
import io.bergwatch.engine.Monitor;
import io.bergwatch.engine.Outcome;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.RateLimiter;
import io.bergwatch.source.history.TableReader;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Looks once at every table of a configuration, in parallel within each catalog's limits. */
public final class LakeScan {
  /** Told, from any thread, whenever a count changes. */
  @FunctionalInterface
  public interface Listener {
    void progressed(int tablesRead, int tablesFound);
  }

  /** A catalog that could not be listed, or not in full. */
  public record Unlisted(String catalog, Problem error) {}

  /**
   * What a survey found.
   *
   * @param tables in the order of their names
   */
  public record Result<T>(List<T> tables, List<Unlisted> unlisted) {}

  private final Configuration configuration;
  private final Predicate<TableName> wanted;
  private final Function<Policy, ReadScope> scope;
  private final Listener listener;
  private final AtomicInteger found = new AtomicInteger();
  private final AtomicInteger read = new AtomicInteger();

  /** The scope says how much of a table's history to read, as in {@code ReadScope::of}. */
  public LakeScan(
      Configuration configuration,
      Predicate<TableName> wanted,
      Function<Policy, ReadScope> scope,
      Listener listener) {
    this.wanted = wanted;
    this.configuration = configuration;
    this.scope = scope;
    this.listener = listener;
  }

  /**
   * Runs the survey. A table that cannot be read has its look too.
   *
   * @param digest takes what is needed of each look, on any thread: the histories and schemas of a
   *     whole lake would not fit in memory
   */
  public <T> Result<T> run(Function<TableResult, T> digest) {
    Map<String, T> tables = new ConcurrentSkipListMap<>();
    Consumer<TableResult> keep =
        look -> {
          tables.put(look.table().toString(), digest.apply(look));
          listener.progressed(read.incrementAndGet(), found.get());
        };
    Set<Unlisted> unlisted = new ConcurrentSkipListSet<>(Comparator.comparing(Unlisted::catalog));
    List<CatalogSettings> catalogs = configuration.catalogs();
    Parallel.each(
        catalogs, catalogs.size(), settings -> survey(settings, keep).ifPresent(unlisted::add));
    return new Result<>(List.copyOf(tables.values()), List.copyOf(unlisted));
  }

  private Optional<Unlisted> survey(CatalogSettings settings, Consumer<TableResult> keep) {
    RateLimiter pacer = new RateLimiter(settings.requestsPerSecond());
    Patience patience = new Patience(pacer);
    try (Catalog catalog = Catalogs.open(settings, pacer)) {
      Catalog.Listing listing;
      try {
        listing = patience.attempt(catalog::list);
      } catch (RuntimeException e) {
        return Optional.of(new Unlisted(settings.name(), Problem.of(e)));
      }
      List<TableName> chosen = listing.tables().stream().filter(wanted).toList();
      listener.progressed(read.get(), found.addAndGet(chosen.size()));
      List<Map.Entry<TableName, Batch>> work = new ArrayList<>();
      for (List<TableName> tables :
          chosen.stream().collect(groupingBy(catalog::batchOf)).values()) {
        Batch batch = new Batch(catalog, tables);
        tables.forEach(table -> work.add(Map.entry(table, batch)));
      }
      Parallel.each(
          work,
          settings.concurrency(),
          item -> keep.accept(look(item.getKey(), item.getValue(), patience)));
      return Optional.ofNullable(listing.incomplete())
          .map(problem -> new Unlisted(settings.name(), problem));
    }
  }

  private TableResult look(TableName table, Batch batch, Patience patience) {
    Policy policy = configuration.policyFor(table);
    Observation observation = null;
    Problem problem = null;
    try {
      observation = patience.attempt(() -> observe(table, batch, scope.apply(policy)));
    } catch (RuntimeException e) {
      problem = Problem.of(e);
    }
    Poll poll =
        new Poll(
            table, 0, batch.askedAt(), Instant.now().truncatedTo(ChronoUnit.MILLIS), policy, null);
    Event event =
        problem == null
            ? new Event.Read(poll, observation, false)
            : new Event.ReadFailed(poll, problem, false);
    Outcome outcome = Monitor.apply(null, event).orElseThrow();
    List<Change> changes = outcome.changes().stream().map(FeedEntry::change).toList();
    return new TableResult(poll, observation, requireNonNull(outcome.state()), changes);
  }

  private static Observation observe(TableName table, Batch batch, ReadScope scope) {
    return TableReader.read(batch.take(table), null, batch.catalog().storage(table), scope)
        .orElseThrow();
  }
}
