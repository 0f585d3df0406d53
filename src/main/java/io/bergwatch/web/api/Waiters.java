package io.bergwatch.web.api;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.wait.Condition;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.RateLimiter;
import io.bergwatch.source.manifest.PartitionIndex;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.web.ApiException;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/**
 * Holds the requests that wait for a table. They take no thread, and are looked at when its status
 * changes.
 */
@Singleton
public final class Waiters {
  /** {@code waitingFor} is empty once the table is ready. */
  @SchemaName("Wait")
  public record Answer(TableName table, boolean ready, List<String> waitingFor) {}

  private static final int MAX_WAITERS = 10_000;

  private static final class Waiter {
    final TableName table;
    final Condition condition;
    final CompletableFuture<Answer> answer = new CompletableFuture<>();
    volatile List<String> unmet = List.of("its manifests to be read");

    Waiter(TableName table, Condition condition) {
      this.table = table;
      this.condition = condition;
    }
  }

  private final ReadModel model;
  private final ConfigurationSource configuration;
  private final Map<TableName, Set<Waiter>> byTable = new ConcurrentHashMap<>();
  private final Semaphore places = new Semaphore(MAX_WAITERS);

  /** Reading manifests may hang, and must not hold up the waits that need none. */
  private final Executor manifestReaders =
      Executors.newFixedThreadPool(
          4, BasicThreadFactory.builder().namingPattern("partitions-%d").daemon(true).build());

  private final Cache<TableName, PartitionIndex> partitions =
      Caffeine.newBuilder().softValues().expireAfterAccess(Duration.ofHours(1)).build();
  private final Cache<CatalogSettings, Catalog> catalogs =
      Caffeine.newBuilder()
          .expireAfterAccess(Duration.ofHours(1))
          .<CatalogSettings, Catalog>removalListener(
              (settings, catalog, cause) -> Optional.ofNullable(catalog).ifPresent(Catalog::close))
          .build();

  /** So that a thousand waits do not each ask a store that is failing. */
  private final Cache<TableName, ReadException> failures =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(15)).build();

  Waiters(ReadModel model, ConfigurationSource configuration) {
    this.model = model;
    this.configuration = configuration;
    model.listen((table, status) -> byTable.getOrDefault(table, Set.of()).forEach(this::check));
  }

  /** Answers as soon as the condition holds, and otherwise at the timeout. */
  CompletableFuture<Answer> await(TableName table, Condition condition, Duration timeout) {
    if (!places.tryAcquire()) {
      throw new ApiException(
          503,
          "too_many_waits",
          "10,000 requests are waiting on this replica. Try again, or add replicas.");
    }
    Waiter waiter = new Waiter(table, condition);
    byTable.compute(
        table,
        (same, waiting) -> {
          Set<Waiter> all = waiting == null ? ConcurrentHashMap.newKeySet() : waiting;
          all.add(waiter);
          return all;
        });
    check(waiter);
    CompletableFuture.delayedExecutor(timeout.toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
        .execute(() -> waiter.answer.complete(new Answer(table, false, waiter.unmet)));
    return waiter.answer.whenComplete(
        (answer, failure) -> {
          byTable.computeIfPresent(
              table, (same, all) -> all.remove(waiter) && all.isEmpty() ? null : all);
          places.release();
        });
  }

  private void check(Waiter waiter) {
    Executor executor = waiter.condition.partition().isEmpty() ? Runnable::run : manifestReaders;
    executor.execute(
        () -> {
          try {
            if (!waiter.answer.isDone()) {
              evaluate(waiter);
            }
          } catch (IllegalArgumentException e) {
            waiter.answer.completeExceptionally(
                ApiException.badRequest(waiter.table + ": " + e.getMessage()));
          } catch (RuntimeException e) {
            waiter.answer.completeExceptionally(e);
          }
        });
  }

  private void evaluate(Waiter waiter) {
    TableStatus status = model.table(waiter.table).orElse(null);
    Policy policy =
        configuration
            .current()
            .rulesFor(waiter.table, status == null ? Map.of() : status.ruleProperties())
            .policy();
    List<String> unmet =
        waiter.condition.unmetIn(status, policy, facts -> hasPartition(waiter, facts));
    if (unmet.isEmpty()) {
      waiter.answer.complete(new Answer(waiter.table, true, unmet));
    } else {
      waiter.unmet = unmet;
    }
  }

  private boolean hasPartition(Waiter waiter, TableFacts facts) {
    ReadException lately = failures.getIfPresent(waiter.table);
    if (lately != null) {
      throw lately;
    }
    CatalogSettings settings =
        configuration.current().catalogs().stream()
            .filter(each -> each.name().equals(waiter.table.catalog()))
            .findAny()
            .orElseThrow(() -> new IllegalArgumentException("Its catalog is no longer watched."));
    try {
      Storage storage =
          catalogs
              .get(
                  settings,
                  first -> Catalogs.open(first, new RateLimiter(first.requestsPerSecond())))
              .storage(waiter.table);
      return partitions
          .get(waiter.table, first -> new PartitionIndex())
          .has(
              waiter.condition.partition(),
              requireNonNull(facts.iceberg()),
              facts.branch(),
              storage);
    } catch (ReadException e) {
      failures.put(waiter.table, e);
      throw e;
    }
  }
}
