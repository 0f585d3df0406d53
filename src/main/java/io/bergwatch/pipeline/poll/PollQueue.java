package io.bergwatch.pipeline.poll;

import static java.util.stream.Collectors.groupingBy;

import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a catalog's workers do next. Times are epoch milliseconds. */
final class PollQueue {
  /** The tables that are located together. */
  static final class Batch {
    final BatchSchedule rota;
    private final long number;
    private volatile List<PollState> watches = List.of();
    private long due;
    private boolean running;

    private Batch(BatchSchedule rota, long number) {
      this.rota = rota;
      this.number = number;
    }

    List<PollState> watches() {
      return watches;
    }
  }

  private final Clock clock;
  private final Consumer<Batch> poll;
  private final Lock lock = new ReentrantLock();
  private final java.util.concurrent.locks.Condition changed = lock.newCondition();
  private final Map<BatchSchedule, Batch> batches = new HashMap<>();
  private final NavigableSet<Batch> waiting =
      new TreeSet<>(
          Comparator.<Batch>comparingLong(batch -> batch.due)
              .thenComparingLong(batch -> batch.number));
  private final Set<Batch> eager = new LinkedHashSet<>();
  private final Deque<Runnable> urgent = new ArrayDeque<>();
  private final Deque<Runnable> reads = new ArrayDeque<>();
  private long batchesMade;
  private boolean lastWasUrgent;

  /** Whoever is given a batch through {@code poll} must {@link #finish} it. */
  PollQueue(Clock clock, Consumer<Batch> poll) {
    this.clock = clock;
    this.poll = poll;
  }

  /**
   * Makes these the tables to poll.
   *
   * @param soon those to poll before they are due, whenever a worker has nothing else to do
   */
  void plan(Collection<PollState> watches, Collection<PollState> soon) {
    Map<BatchSchedule, List<PollState>> byRota =
        watches.stream().collect(groupingBy(PollState::rota));
    change(
        () -> {
          batches.keySet().retainAll(byRota.keySet());
          waiting.clear();
          eager.removeIf(batch -> !planned(batch));
          byRota.forEach(this::plan);
          soon.forEach(watch -> eager.add(batches.get(watch.rota())));
        });
  }

  private void plan(BatchSchedule rota, List<PollState> watches) {
    Batch batch = batches.computeIfAbsent(rota, key -> new Batch(rota, batchesMade++));
    long owed = watches.stream().mapToLong(PollState::owedSince).min().orElseThrow();
    batch.due = batch.watches.isEmpty() ? owed : Math.min(batch.due, owed);
    batch.watches = List.copyOf(watches);
    if (!batch.running) {
      waiting.add(batch);
    }
  }

  void finish(Batch batch, long nextDue) {
    change(
        () -> {
          batch.running = false;
          batch.due = nextDue;
          if (planned(batch)) {
            waiting.add(batch);
          }
        });
  }

  /** Has a batch that is waiting for its slot polled by that time at the latest. */
  void bringForward(BatchSchedule rota, long due) {
    change(
        () -> {
          Batch batch = batches.get(rota);
          if (batch != null && batch.due > due && waiting.remove(batch)) {
            batch.due = due;
            waiting.add(batch);
          }
        });
  }

  /** Work that someone is waiting for. It gets every other turn, and so starves nothing. */
  void addUrgent(Runnable task) {
    change(() -> urgent.add(task));
  }

  /** The files of one table of a batch, read apart so that a slow table holds up no other. */
  void addRead(Runnable task) {
    change(() -> reads.add(task));
  }

  /** Waits for the next thing to do. */
  Runnable take() throws InterruptedException {
    lock.lockInterruptibly();
    try {
      while (true) {
        long wait = waiting.isEmpty() ? 1_000 : waiting.first().due - clock.millis();
        Runnable task = next(wait <= 0);
        if (task != null) {
          changed.signal();
          return task;
        }
        changed.await(Math.min(wait, 1_000), TimeUnit.MILLISECONDS);
      }
    } finally {
      lock.unlock();
    }
  }

  /** Reads come before batches: they finish polls that are begun, and so keep their queue short. */
  private @Nullable Runnable next(boolean batchDue) {
    boolean otherWork = batchDue || !reads.isEmpty();
    lastWasUrgent = !urgent.isEmpty() && !(lastWasUrgent && otherWork);
    if (lastWasUrgent) {
      return urgent.poll();
    }
    if (!reads.isEmpty()) {
      return reads.poll();
    }
    Batch batch = batchDue ? waiting.first() : firstIdle(eager);
    if (batch == null) {
      return null;
    }
    waiting.remove(batch);
    eager.remove(batch);
    batch.running = true;
    return () -> poll.accept(batch);
  }

  private static @Nullable Batch firstIdle(Set<Batch> batches) {
    for (Batch batch : batches) {
      if (!batch.running) {
        return batch;
      }
    }
    return null;
  }

  private boolean planned(Batch batch) {
    return batches.get(batch.rota) == batch;
  }

  private void change(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signal();
    } finally {
      lock.unlock();
    }
  }
}
