package io.bergwatch.cli.scan;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Runs a task for each item on a temporary thread pool, and waits for all of them. */
public final class Parallel {
  public static <T> void each(List<T> items, int threads, Consumer<T> work) {
    run(items.stream().map(item -> Executors.callable(() -> work.accept(item))).toList(), threads);
  }

  /** The results are in the order of the tasks. */
  public static <R> List<R> run(List<Callable<R>> tasks, int threads) {
    ExecutorService pool = Executors.newFixedThreadPool(Math.max(1, threads));
    try {
      List<R> results = new ArrayList<>();
      for (Future<R> future : tasks.stream().map(pool::submit).toList()) {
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
