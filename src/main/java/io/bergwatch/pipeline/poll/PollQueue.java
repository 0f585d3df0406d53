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
    final BatchSchedule schedule;
    private final long number;
    private volatile List<PollState> tables = List.of();
    private long due;
    private boolean running;

    private Batch(BatchSchedule schedule, long number) {
      this.schedule = schedule;
      this.number = number;
    }

    List<PollState> tables() {
      return tables;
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
  private final Set<Batch> early = new LinkedHashSet<>();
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
  void plan(Collection<PollState> tables, Collection<PollState> soon) {
    Map<BatchSchedule, List<PollState>> bySchedule =
        tables.stream().collect(groupingBy(PollState::schedule));
    change(
        () -> {
          batches.keySet().retainAll(bySchedule.keySet());
          waiting.clear();
          early.removeIf(batch -> !planned(batch));
          bySchedule.forEach(this::plan);
          soon.forEach(state -> early.add(batches.get(state.schedule())));
        });
  }

  private void plan(BatchSchedule schedule, List<PollState> tables) {
    Batch batch = batches.computeIfAbsent(schedule, key -> new Batch(schedule, batchesMade++));
    long due = tables.stream().mapToLong(PollState::dueSince).min().orElseThrow();
    batch.due = batch.tables.isEmpty() ? due : Math.min(batch.due, due);
    batch.tables = List.copyOf(tables);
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
  void bringForward(BatchSchedule schedule, long due) {
    change(
        () -> {
          Batch batch = batches.get(schedule);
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
    Batch batch = batchDue ? waiting.first() : firstIdle(early);
    if (batch == null) {
      return null;
    }
    waiting.remove(batch);
    early.remove(batch);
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
    return batches.get(batch.schedule) == batch;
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
