package io.bergwatch.engine;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.Observation;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.Deadlines;
import io.bergwatch.signal.Evaluation;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.Signals;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs every signal on a table that has been read, and keeps what each returns. */
final class SignalRunner {
  private final TableStateBuilder table;
  private final Evaluation at;

  SignalRunner(TableStateBuilder table, Deadlines deadlines, Instant seenAt) {
    this.table = table;
    this.at =
        new Evaluation(
            table.policy(),
            requireNonNull(table.status.facts()),
            deadlines,
            seenAt,
            table.commits,
            table.otherChanges,
            table.before,
            new LinkedHashMap<>(),
            () -> table.details);
  }

  <S> void update(Signal<S, ?> signal, Observation observation) {
    store(signal, signal.update(stateOf(signal), observation, at));
  }

  <S> void update(Signal<S, ?> signal, ManifestScan scan) {
    store(signal, signal.update(stateOf(signal), scan, at));
  }

  <S> void changePolicy(Signal<S, ?> signal, Policy before) {
    store(signal, signal.changePolicy(stateOf(signal), before, at));
  }

  <S> void accept(Signal<S, ?> signal, Evidence evidence, Instant time) {
    store(signal, signal.accept(stateOf(signal), evidence, time));
    measure(signal);
  }

  /** What each signal finds, with one finding for one cause. */
  Map<IncidentKind, Assessment> evaluate() {
    Map<IncidentKind, Assessment> found = at.assessments();
    Signals.ALL.forEach(signal -> found.put(signal.kind(), evaluate(signal)));
    String reason =
        found.values().stream()
            .flatMap(
                each ->
                    each instanceof Assessment.Unknown unknown
                        ? Stream.of(unknown.reason())
                        : Stream.empty())
            .findFirst()
            .orElse(null);
    table.update(next -> next.unknownBecause(reason));
    Map<IncidentKind, Assessment> reported = new HashMap<>(found);
    reported.replaceAll(
        (kind, each) ->
            each instanceof Assessment.Unhealthy symptom
                    && found.get(symptom.cause()) instanceof Assessment.Unhealthy
                ? Assessment.SUPERSEDED
                : each);
    return reported;
  }

  private <S, M> Assessment evaluate(Signal<S, M> signal) {
    return signal.evaluate(stateOf(signal), measure(signal), at);
  }

  private <S, M> @Nullable M measure(Signal<S, M> signal) {
    Key<M> key = signal.definition().measurement();
    if (key == null) {
      return null;
    }
    M measurement = signal.measure(stateOf(signal), table.before.measurement(key), at);
    table.update(next -> next.measurements(key.put(table.status.measurements(), measurement)));
    return measurement;
  }

  private <S> @Nullable S stateOf(Signal<S, ?> signal) {
    return Optional.ofNullable(signal.definition().state()).map(table.details::state).orElse(null);
  }

  private <S> void store(Signal<S, ?> signal, @Nullable S state) {
    Key<S> key = signal.definition().state();
    table.details = key == null ? table.details : table.details.withState(key, state);
  }
}
