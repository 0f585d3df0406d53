package io.bergwatch.pipeline.notify;

import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Compares what a receiver was told with the incidents that are open. The two come from different
 * topics, and differ for good only if one of those has lost records, as in a power cut.
 */
final class Reconciler {
  private static final Logger LOG = Logger.getLogger(Reconciler.class);
  private static final Duration INTERVAL = Duration.ofSeconds(5);

  /** On its way to a table's new name, an incident is in no status. */
  private static final Duration MAX_RENAME_TIME = Duration.ofMinutes(10);

  /**
   * Differences that are real if they remain once both topics have been read up to the barriers.
   */
  private record Suspicion(
      Set<String> stepIds, BooleanSupplier topicRead, BooleanSupplier stateRead) {}

  private final ReceiverFilter filter;
  private final SharedState shared;
  private final Supplier<BooleanSupplier> topicBarrier;
  private @Nullable Suspicion suspicion;
  private Instant checkedAt = Instant.EPOCH;

  Reconciler(ReceiverFilter filter, SharedState shared, Supplier<BooleanSupplier> topicBarrier) {
    this.filter = filter;
    this.shared = shared;
    this.topicBarrier = topicBarrier;
  }

  /** The steps that the receiver lacks, and that the topic will never bring. */
  List<Transition> missingSteps(Map<String, Transition> told, Instant now) {
    if (Duration.between(checkedAt, now).abs().compareTo(INTERVAL) < 0) {
      return List.of();
    }
    checkedAt = now;
    Suspicion earlier = suspicion;
    if (earlier == null) {
      Set<String> ids = differences(told, now).map(Transition::id).collect(toSet());
      suspicion = ids.isEmpty() ? null : new Suspicion(ids, topicBarrier.get(), shared.barrier());
      return List.of();
    }
    if (!earlier.topicRead().getAsBoolean() || !earlier.stateRead().getAsBoolean()) {
      return List.of();
    }
    suspicion = null;
    List<Transition> missing =
        differences(told, now).filter(step -> earlier.stepIds().contains(step.id())).toList();
    if (!missing.isEmpty()) {
      LOG.warnf(
          "Receiver %s lacks %s that Kafka has lost, as after a power cut. They are sent now.",
          filter.receiver(), Text.count(missing.size(), "step"));
    }
    return missing;
  }

  private Stream<Transition> differences(Map<String, Transition> told, Instant now) {
    List<Incident> open = shared.openIncidents();
    Set<String> openIds = open.stream().map(Incident::id).collect(toSet());
    Stream<Transition> endings =
        told.values().stream()
            .filter(last -> !openIds.contains(last.incident().id()))
            .filter(
                last ->
                    !Transition.RENAMED.equals(last.reason())
                        || now.isAfter(last.at().plus(MAX_RENAME_TIME)))
            .map(last -> lost(last.incident(), now));
    return Stream.concat(
        endings, open.stream().flatMap(each -> stepTo(each, told.get(each.id()), now).stream()));
  }

  private Optional<Transition> stepTo(Incident open, @Nullable Transition last, Instant now) {
    if (last == null) {
      return Optional.of(Transition.opening(open.openedAt(), open))
          .filter(step -> filter.includes(open.routing()));
    }
    Incident known = last.incident();
    // A snooze raises the sequence without a step.
    boolean behind =
        open.sequence() > known.sequence()
            && (open.snoozedUntil() == null || known.snoozedUntil() == null);
    return behind
        ? Optional.of(new Transition(Transition.Step.UPDATED, now, open, known.routing(), null))
        : Optional.empty();
  }

  private static Transition lost(Incident incident, Instant now) {
    Incident ended =
        incident
            .withSequence(incident.sequence() + 1)
            .withResolvedAt(now)
            .withResolution(Incident.Resolution.LOST);
    return new Transition(Transition.Step.RESOLVED, now, ended, incident.routing(), null);
  }
}
