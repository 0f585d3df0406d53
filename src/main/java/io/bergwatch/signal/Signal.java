package io.bergwatch.signal;

import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One way in which a table can be unhealthy. A signal is pure: it does no I/O and reads no clock.
 * For each complete read the engine calls {@link #update}, {@link #measure} and {@link #evaluate}.
 *
 * @param <S> its state: what it remembers of the table's history. {@code Void} for none.
 * @param <M> its measurement: a small value that every replica holds. {@code Void} for none.
 */
public interface Signal<S, M> {
  /**
   * What the rest of bergwatch needs to know about a signal.
   *
   * @param state the name under which its state is stored; null if it has none
   * @param measurement the same for its measurement
   * @param gauges for each table that has a measurement
   */
  record Definition<S, M>(
      KindDescription description,
      RuleSettings<?> settings,
      List<Class<? extends Evidence>> evidenceTypes,
      @Nullable Key<S> state,
      @Nullable Key<M> measurement,
      List<TableGauge<M>> gauges) {}

  Definition<S, M> definition();

  default IncidentKind kind() {
    return definition().description().kind();
  }

  default RuleSettings<?> settings() {
    return definition().settings();
  }

  /** Adds what its rule needs to what a poll reads. */
  default ReadScope extend(ReadScope scope, Policy policy) {
    return scope;
  }

  /** The state after the history that a read found. */
  default @Nullable S update(@Nullable S state, Observation observation, Evaluation at) {
    return state;
  }

  /** The state after a read of the table's manifests has come to an end. */
  default @Nullable S update(@Nullable S state, ManifestScan scan, Evaluation at) {
    return state;
  }

  /** The state after the table's policy has changed from {@code before}. */
  default @Nullable S changePolicy(@Nullable S state, Policy before, Evaluation at) {
    return state;
  }

  /** The state after an operator has accepted an incident with that evidence. */
  default @Nullable S accept(@Nullable S state, Evidence evidence, Instant at) {
    return state;
  }

  default @Nullable M measure(@Nullable S state, @Nullable M previous, Evaluation at) {
    return null;
  }

  Assessment evaluate(@Nullable S state, @Nullable M measurement, Evaluation at);

  /** A finding in one sentence, for someone who reads it at that time. */
  default String describe(Finding finding, TableStatus table, Instant now) {
    return finding.summary();
  }
}
