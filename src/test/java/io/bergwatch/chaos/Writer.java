package io.bergwatch.chaos;

import io.bergwatch.bench.SyntheticTable;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.pipeline.notify.Inbox;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * Keeps committing, whatever else is broken. Some tables it breaks on purpose, waits until the
 * receiver has heard of it, mends, and waits again: so it knows which incidents are due.
 */
final class Writer {
  static final Duration MAX_AGE = Duration.ofSeconds(10);
  private static final Duration PACE = Duration.ofSeconds(3);

  /** A table that is broken and mended by turns. */
  static final class Victim {
    final Ledger ledger;
    final IncidentKind kind;
    final AtomicInteger timesBroken = new AtomicInteger();
    private volatile boolean broken;
    private int droppedField;

    Victim(Ledger ledger, IncidentKind kind) {
      this.ledger = ledger;
      this.kind = kind;
    }
  }

  final List<Ledger> ledgers;
  final List<Victim> victims;
  private final Inbox receiver;
  private final Random random;
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private ScheduledFuture<?> rounds;
  private volatile boolean evolving;

  Writer(Path warehouse, Inbox receiver, long seed) {
    this.receiver = receiver;
    this.random = new Random(seed);
    ledgers =
        IntStream.range(0, 24)
            .mapToObj(number -> new Ledger(new SyntheticTable(warehouse, "t" + number, 100)))
            .toList();
    victims =
        IntStream.range(0, 6)
            .mapToObj(
                number ->
                    new Victim(
                        ledgers.get(number),
                        number < 3 ? IncidentKind.STALE : IncidentKind.SCHEMA_DRIFT))
            .toList();
  }

  void start() {
    rounds = thread.scheduleAtFixedRate(this::round, 0, PACE.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Whether to change schemas and break tables. What precedes first sight is not reported. */
  void evolve(boolean evolving) {
    this.evolving = evolving;
  }

  /** Whether every victim is mended, and the receiver has heard so. */
  boolean settled() {
    return victims.stream().allMatch(victim -> !victim.broken && quiet(victim));
  }

  void stop() throws InterruptedException, ExecutionException {
    if (rounds.isDone()) {
      rounds.get();
    }
    thread.shutdown();
    thread.awaitTermination(1, TimeUnit.MINUTES);
  }

  private void round() {
    victims.forEach(this::torment);
    for (Ledger ledger : ledgers) {
      Victim victim = victims.stream().filter(each -> each.ledger == ledger).findAny().orElse(null);
      if (victim == null || !victim.kind.equals(IncidentKind.STALE) || !victim.broken) {
        ledger.append();
      }
      if (victim == null && evolving && random.nextInt(30) == 0) {
        ledger.noteSchemaChange(SchemaChange.Kind.ADDED, ledger.table.addColumn());
      }
    }
  }

  private void torment(Victim victim) {
    boolean drifts = victim.kind.equals(IncidentKind.SCHEMA_DRIFT);
    if (!victim.broken && evolving && quiet(victim)) {
      victim.timesBroken.incrementAndGet();
      victim.broken = true;
      if (drifts) {
        victim.droppedField = victim.ledger.table.dropColumn();
        victim.ledger.noteSchemaChange(SchemaChange.Kind.DROPPED, victim.droppedField);
      }
    } else if (victim.broken && heard(victim, "opened") > heard(victim, "resolved")) {
      victim.broken = false;
      if (drifts) {
        victim.ledger.table.revertSchema();
        victim.ledger.noteSchemaChange(SchemaChange.Kind.ADDED, victim.droppedField);
      }
    }
  }

  private boolean quiet(Victim victim) {
    return heard(victim, "opened") == heard(victim, "resolved");
  }

  private long heard(Victim victim, String step) {
    String table = "\"" + victim.ledger.name() + "\"";
    return receiver.accepted().stream()
        .filter(request -> request.body().contains(table))
        .filter(request -> request.body().contains("\"bergwatch.incident." + step + "\""))
        .map(Inbox.Request::json)
        .filter(event -> event.at("/data/kind").asText().equals(victim.kind.code()))
        .map(event -> event.get("id"))
        .distinct()
        .count();
  }
}
