package io.bergwatch.cli.scan;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import java.time.Clock;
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
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Reads every table of a configuration once, in parallel within each catalog's limits.
 *
 * @param scope as for a {@link CatalogScan}
 */
public record LakeScan(
    Configuration configuration,
    Predicate<TableName> wanted,
    UnaryOperator<ReadScope> scope,
    Listener listener,
    Clock clock) {
  /** Called, from any thread, whenever a count changes. */
  @FunctionalInterface
  public interface Listener {
    void progressed(int tablesRead, int tablesFound);
  }

  /** A catalog that could not be listed, or not in full. */
  public record Unlisted(String catalog, Problem error) {}

  /**
   * What a scan found.
   *
   * @param tables in the order of their names
   */
  public record Result<T>(List<T> tables, List<Unlisted> unlisted) {}

  /**
   * Runs the scan. An unreadable table has a result too.
   *
   * @param extract keeps what is needed of each result, on any thread: the histories and schemas of
   *     a whole lake would not fit in memory
   */
  public <T> Result<T> run(Function<TableResult, T> extract) {
    AtomicInteger found = new AtomicInteger();
    AtomicInteger read = new AtomicInteger();
    IntConsumer listed = count -> listener.progressed(read.get(), found.addAndGet(count));
    Map<String, T> tables = new ConcurrentSkipListMap<>();
    Consumer<TableResult> keep =
        result -> {
          tables.put(result.table().toString(), extract.apply(result));
          listener.progressed(read.incrementAndGet(), found.get());
        };
    Set<Unlisted> unlisted = new ConcurrentSkipListSet<>(Comparator.comparing(Unlisted::catalog));
    List<CatalogSettings> catalogs = configuration.catalogs();
    Parallel.each(
        catalogs,
        catalogs.size(),
        settings -> scan(settings, listed, keep).ifPresent(unlisted::add));
    return new Result<>(List.copyOf(tables.values()), List.copyOf(unlisted));
  }

  private Optional<Unlisted> scan(
      CatalogSettings settings, IntConsumer listed, Consumer<TableResult> keep) {
    try (CatalogScan catalog = new CatalogScan(settings, configuration, scope, clock)) {
      Catalog.Listing listing = catalog.list();
      List<TableName> chosen = listing.tables().stream().filter(wanted).toList();
      listed.accept(chosen.size());
      catalog.read(chosen, settings.concurrency(), keep);
      return Optional.ofNullable(listing.incomplete())
          .map(problem -> new Unlisted(settings.name(), problem));
    } catch (ReadException e) {
      return Optional.of(new Unlisted(settings.name(), e.problem()));
    }
  }
}
