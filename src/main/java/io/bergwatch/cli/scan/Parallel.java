package io.bergwatch.cli.scan;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;

/** Runs a task for each item on a temporary thread pool, and waits for all of them. */
public final class Parallel {
  private Parallel() {}

  public static <T> void each(List<T> items, int threads, Consumer<T> work) {
    map(
        items,
        threads,
        item -> {
          work.accept(item);
          return item;
        });
  }

  /** The results are in the order of the items. */
  public static <T, R> List<R> map(List<T> items, int threads, Function<T, R> work) {
    ExecutorService pool = Executors.newFixedThreadPool(Math.max(1, threads));
    try {
      List<Future<R>> pending = new ArrayList<>();
      items.forEach(item -> pending.add(pool.submit(() -> work.apply(item))));
      List<R> results = new ArrayList<>();
      for (Future<R> future : pending) {
        results.add(future.get());
      }
      return results;
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ReadException(Reason.TIMEOUT, "The scan was interrupted.");
    } finally {
      pool.shutdownNow();
    }
  }
}
