package io.bergwatch.signal;

import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.signal.drop.DropSettings;
import io.bergwatch.signal.eventtime.LateDataSignal;
import io.bergwatch.signal.eventtime.MissingDataSignal;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.nulls.NullsSignal;
import io.bergwatch.signal.schema.DriftSignal;
import io.bergwatch.signal.uniform.UniformSignal;
import io.bergwatch.signal.volume.VolumeSignal;
import io.bergwatch.support.Lists;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The signals. */
public final class Signals {
  /** The most serious first: a table with several findings takes its state from the first. */
  public static final List<Signal<?, ?>> ALL =
      List.of(
          new FreshnessSignal(),
          new DriftSignal(),
          new UniformSignal(),
          new VolumeSignal(),
          new LateDataSignal(),
          new MissingDataSignal(),
          new NullsSignal());

  /** Every section that a rule can have. */
  public static final List<RuleSettings<?>> SETTINGS =
      Stream.<RuleSettings<?>>concat(
              ALL.stream().map(Signal::settings).distinct(), Stream.of(new DropSettings()))
          .toList();

  /** Every type of evidence that this release knows. */
  public static final List<Class<? extends Evidence>> EVIDENCE_TYPES =
      Stream.concat(
              Stream.of(
                  Evidence.LastSeen.class,
                  Evidence.NewName.class,
                  Evidence.FailedReads.class,
                  Evidence.OverduePolls.class,
                  Evidence.StarvedTables.class,
                  Evidence.NeverSeen.class),
              ALL.stream().flatMap(signal -> signal.definition().evidenceTypes().stream()))
          .toList();

  /** The keys of the signals' values, by the stored class that holds them. */
  public static final Map<Class<?>, List<Key<?>>> KEYS =
      Map.of(
          Policy.class, SETTINGS.stream().<Key<?>>map(RuleSettings::key).toList(),
          TableStatus.class, keys(Signal.Definition::measurement),
          TableDetails.class,
              Lists.append(keys(Signal.Definition::state), ManifestScan.KEY, Integer.MAX_VALUE));

  public static Optional<Signal<?, ?>> of(IncidentKind kind) {
    return ALL.stream().filter(signal -> signal.kind().equals(kind)).findAny();
  }

  /** What a poll under that policy reads. */
  public static ReadScope scopeOf(Policy policy) {
    ReadScope scope = ReadScope.of(policy.branch());
    for (Signal<?, ?> signal : ALL) {
      scope = signal.extend(scope, policy);
    }
    return scope;
  }

  private static List<Key<?>> keys(Function<Signal.Definition<?, ?>, @Nullable Key<?>> key) {
    return ALL.stream()
        .<Key<?>>flatMap(signal -> Stream.ofNullable(key.apply(signal.definition())))
        .toList();
  }
}
