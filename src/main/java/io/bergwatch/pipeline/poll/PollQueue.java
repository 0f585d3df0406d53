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
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The work queue of one catalog's poll threads. Times are epoch milliseconds. */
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
  private final Map<BatchSchedule, Batch> batches = new HashMap<>();
  private final NavigableSet<Batch> waiting =
      new TreeSet<>(
          Comparator.<Batch>comparingLong(batch -> batch.due)
              .thenComparingLong(batch -> batch.number));
  private final Set<Batch> early = new LinkedHashSet<>();
  private final Deque<Runnable> urgent = new ArrayDeque<>();
  private final Deque<Runnable> reads = new ArrayDeque<>();
  private long batchCount;
  private boolean lastWasUrgent;

  /** {@code poll} must call {@link #finish} for each batch that it receives. */
  PollQueue(Clock clock, Consumer<Batch> poll) {
    this.clock = clock;
    this.poll = poll;
  }

  /** Replaces the tables to poll. An idle worker polls {@code pollEarly} before they are due. */
  synchronized void plan(Collection<PollState> tables, Collection<PollState> pollEarly) {
    Map<BatchSchedule, List<PollState>> bySchedule =
        tables.stream().collect(groupingBy(PollState::schedule));
    batches.keySet().retainAll(bySchedule.keySet());
    waiting.clear();
    early.removeIf(batch -> !isCurrent(batch));
    bySchedule.forEach(this::plan);
    pollEarly.forEach(state -> early.add(batches.get(state.schedule())));
    notify();
  }

  private void plan(BatchSchedule schedule, List<PollState> tables) {
    Batch batch = batches.computeIfAbsent(schedule, key -> new Batch(schedule, batchCount++));
    long due = tables.stream().mapToLong(PollState::dueSince).min().orElseThrow();
    batch.due = batch.tables.isEmpty() ? due : Math.min(batch.due, due);
    batch.tables = List.copyOf(tables);
    if (!batch.running) {
      waiting.add(batch);
    }
  }

  synchronized void finish(Batch batch, long nextDue) {
    batch.running = false;
    batch.due = nextDue;
    if (isCurrent(batch)) {
      waiting.add(batch);
    }
    notify();
  }

  /** Makes a waiting batch due at that time at the latest. */
  synchronized void bringForward(BatchSchedule schedule, long due) {
    Batch batch = batches.get(schedule);
    if (batch != null && batch.due > due && waiting.remove(batch)) {
      batch.due = due;
      waiting.add(batch);
    }
    notify();
  }

  /** Urgent tasks alternate with other work, so that they cannot starve it. */
  synchronized void addUrgent(Runnable task) {
    urgent.add(task);
    notify();
  }

  /** Reads one table's files as a separate task, so that a slow table does not delay its batch. */
  synchronized void addRead(Runnable task) {
    reads.add(task);
    notify();
  }

  /** Blocks until there is a task. Each worker that gets one wakes the next worker. */
  synchronized Runnable take() throws InterruptedException {
    while (true) {
      long untilDue = waiting.isEmpty() ? 1_000 : waiting.first().due - clock.millis();
      Runnable task = next(untilDue <= 0);
      if (task != null) {
        notify();
        return task;
      }
      wait(Math.min(untilDue, 1_000));
    }
  }

  /** Reads come before batches, because finishing started polls keeps the queue short. */
  private @Nullable Runnable next(boolean batchDue) {
    boolean otherWork = batchDue || !reads.isEmpty();
    lastWasUrgent = !urgent.isEmpty() && !(lastWasUrgent && otherWork);
    if (lastWasUrgent) {
      return urgent.poll();
    }
    if (!reads.isEmpty()) {
      return reads.poll();
    }
    Batch batch =
        batchDue
            ? waiting.first()
            : early.stream().filter(each -> !each.running).findFirst().orElse(null);
    if (batch == null) {
      return null;
    }
    waiting.remove(batch);
    early.remove(batch);
    batch.running = true;
    return () -> poll.accept(batch);
  }

  private boolean isCurrent(Batch batch) {
    return batches.get(batch.schedule) == batch;
  }
}
