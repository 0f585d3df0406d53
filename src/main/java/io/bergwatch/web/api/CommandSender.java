package io.bergwatch.web.api;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.kafka.EventSender;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Keys;
import io.bergwatch.model.event.Snooze;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.web.ApiException;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Carries out what people ask for. The topology is the one writer of state, so each action is an
 * event, and has taken effect when it comes back in the read model.
 */
@Singleton
final class CommandSender {
  /** An event that is not yet applied is safe on Kafka, and will be. */
  record Result<T>(T value, boolean applied) {}

  private static final Duration KAFKA_PATIENCE = Duration.ofSeconds(8);
  private static final Duration EFFECT_PATIENCE = Duration.ofSeconds(3);
  private static final Duration GLANCE = Duration.ofMillis(20);
  private static final int MOST_SNOOZES = 200;

  private final StatusLookup lake;
  private final Function<Event, CompletableFuture<Void>> sender;
  private final Clock clock;

  @Inject
  CommandSender(StatusLookup lake, EventSender sender, Clock clock) {
    this(lake, sender::send, clock);
  }

  CommandSender(StatusLookup lake, Function<Event, CompletableFuture<Void>> sender, Clock clock) {
    this.lake = lake;
    this.sender = sender;
    this.clock = clock;
  }

  /** No finer than Kafka keeps it, so that an action is known again when it comes back. */
  Instant now() {
    return clock.instant().truncatedTo(ChronoUnit.MILLIS);
  }

  Result<Incident> act(String id, @Nullable Integer sequence, Action action) {
    Incident before = lake.incident(id);
    if (action.kind() == Action.Kind.ACCEPT
        && IncidentKinds.describe(before.kind()).acceptance() == null) {
      throw new ApiException(
          409,
          "not_acceptable",
          "An incident of this kind cannot be accepted: it ends when its cause does. Snooze it to keep it quiet until then.");
    }
    requireUnmoved(before, sequence);
    send(List.of(new Event.Command(Keys.of(before), id, sequence, action)));
    Optional<Incident> after =
        awaitEffect(
            () ->
                lake.latest(before)
                    .filter(now -> now.actions().contains(action) || hasMovedOn(now, sequence)));
    after
        .filter(now -> !now.actions().contains(action))
        .ifPresent(now -> requireUnmoved(now, sequence));
    return new Result<>(after.orElse(before), after.isPresent());
  }

  /** Begins a snooze of a pattern, or gives a running one a new end. */
  Result<Snooze> snooze(Snooze snooze) {
    Optional<Snooze> earlier = running(snooze.pattern());
    if (earlier.isEmpty() && snoozes().size() >= MOST_SNOOZES) {
      throw new ApiException(
          409,
          "too_many_snoozes",
          MOST_SNOOZES
              + " patterns are snoozed already. End some, or cover them with a wider one.");
    }
    send(consequences(snooze, earlier));
    return new Result<>(
        snooze, awaitEffect(() -> running(snooze.pattern()).filter(snooze::equals)).isPresent());
  }

  Result<Snooze> endSnooze(TablePattern pattern) {
    Optional<Snooze> earlier = running(pattern);
    if (earlier.isEmpty()) {
      throw new ApiException(
          404,
          "no_such_snooze",
          "That pattern is not snoozed. /api/v1/snoozes lists those that are.");
    }
    Instant now = now();
    Snooze ended = new Snooze(pattern, now, now, "");
    send(consequences(ended, earlier));
    return new Result<>(
        ended,
        awaitEffect(() -> Optional.of(ended).filter(unused -> running(pattern).isEmpty()))
            .isPresent());
  }

  List<Snooze> snoozes() {
    return lake.model().snoozes().activeAt(now());
  }

  Instant refresh(TableName table) {
    Instant now = now();
    send(List.of(new Event.RefreshRequested(table, now)));
    return now;
  }

  /**
   * The snooze of a pattern only keeps new incidents back, so the open ones are snoozed with it.
   * One that was snoozed for longer by other means keeps that time.
   */
  private List<Event> consequences(Snooze snooze, Optional<Snooze> earlier) {
    Action action = new Action(Action.Kind.SNOOZE, snooze.at(), snooze.note(), snooze.until());
    List<Event> all = new ArrayList<>(List.of(new Event.PatternSnoozed(snooze)));
    for (Incident incident : lake.model().openIncidents()) {
      Instant quietUntil = requireNonNullElse(incident.snoozedUntil(), snooze.at());
      boolean prolongs = snooze.until().isAfter(snooze.at()) && snooze.until().isAfter(quietUntil);
      boolean follows = earlier.map(Snooze::until).filter(quietUntil::equals).isPresent();
      if ((prolongs || follows)
          && incident.table() != null
          && snooze.pattern().matches(incident.table())) {
        all.add(new Event.Command(Keys.of(incident), incident.id(), null, action));
      }
    }
    return all;
  }

  private Optional<Snooze> running(TablePattern pattern) {
    return snoozes().stream().filter(snooze -> snooze.pattern().equals(pattern)).findAny();
  }

  /** A sequence ahead of ours was seen at a quicker replica, and is for the topology to judge. */
  private static boolean hasMovedOn(Incident incident, @Nullable Integer sequence) {
    return incident.resolvedAt() != null || (sequence != null && incident.sequence() > sequence);
  }

  private static void requireUnmoved(Incident incident, @Nullable Integer sequence) {
    if (incident.resolvedAt() != null) {
      throw new ApiException(
          409, "resolved", "This incident has been resolved, so there is nothing to do.");
    }
    if (hasMovedOn(incident, sequence)) {
      throw new ApiException(
          409,
          "moved_on",
          "This incident has changed since you saw it, so nothing was done. Look at it again first.");
    }
  }

  private void send(List<Event> all) {
    try {
      // The first goes alone: with Kafka away, each of the others would block in its turn.
      stored(all.subList(0, 1));
      stored(all.subList(1, all.size()));
    } catch (CompletionException e) {
      throw new ApiException(
          503,
          "kafka_unavailable",
          "Kafka did not confirm this in time, so it may or may not take effect. Check that Kafka is"
              + " reachable, then look again.");
    }
  }

  private void stored(List<Event> batch) {
    CompletableFuture.allOf(batch.stream().map(sender).toArray(CompletableFuture[]::new))
        .orTimeout(KAFKA_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  private static <T> Optional<T> awaitEffect(Supplier<Optional<T>> look) {
    long deadline = System.nanoTime() + EFFECT_PATIENCE.toNanos();
    Optional<T> effect = look.get();
    while (effect.isEmpty() && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(GLANCE.toNanos());
      effect = look.get();
    }
    return effect;
  }
}
