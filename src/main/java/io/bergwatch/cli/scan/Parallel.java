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

/** Work on a few threads of its own, which is over when the call returns. */
public final class Parallel {
  private Parallel() {}

  public static <T> void each(List<T> items, int threads, Consumer<T> work) {
    ExecutorService pool = Executors.newFixedThreadPool(Math.max(1, threads));
    try {
      List<Future<?>> pending = new ArrayList<>();
      items.forEach(item -> pending.add(pool.submit(() -> work.accept(item))));
      for (Future<?> future : pending) {
        future.get();
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ReadException(Reason.TIMEOUT, "The survey was called off.");
    } finally {
      pool.shutdownNow();
    }
  }
}
