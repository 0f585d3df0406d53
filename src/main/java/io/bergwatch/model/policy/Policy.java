package io.bergwatch.model.policy;

import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.uniform.UniformRule;
import io.bergwatch.signal.volume.VolumeRule;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the rules need to judge one table. It travels with each read, so replicas with
 * different copies of the configuration cannot disagree about a record.
 *
 * @param unreadableAfter how long reads may fail before that is an incident
 * @param freshness null when the table is measured but never stale
 * @param volume null when the number of rows is not watched
 */
public record Policy(
    Duration pollInterval,
    Duration unreadableAfter,
    String branch,
    Alerting alerting,
    @Nullable FreshnessRule freshness,
    DriftRule drift,
    UniformRule uniform,
    @Nullable VolumeRule volume) {

  /** What holds for a table that no rule matches. */
  public static final Policy DEFAULT =
      new Policy(
          Duration.ofSeconds(30),
          Duration.ofMinutes(5),
          "main",
          Alerting.DEFAULT,
          null,
          DriftRule.DEFAULT,
          UniformRule.DEFAULT,
          null);

  /** The expectation, if it is to be learned. */
  public Optional<Expectation.Auto> auto() {
    return freshness != null && freshness.expectation() instanceof Expectation.Auto auto
        ? Optional.of(auto)
        : Optional.empty();
  }

  /** Whether a rule goes by the table's past. */
  public boolean learns() {
    return volume != null || auto().isPresent();
  }
}
