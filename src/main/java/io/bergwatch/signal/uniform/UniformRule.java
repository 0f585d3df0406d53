package io.bergwatch.signal.uniform;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.policy.Policy;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How far Iceberg readers of a Delta table may fall behind. Either limit opens the incident, but
 * only while the unconverted commits affect readers.
 *
 * @param criticalAfter when set, the incident opens as a warning and turns critical this long after
 *     {@code maxLag} ran out
 * @param deltaLog the {@code _delta_log} folder, when it does not lie beside the Iceberg metadata
 */
public record UniformRule(
    boolean enabled,
    Duration maxLag,
    @Nullable Long maxVersions,
    @Nullable Duration criticalAfter,
    @Nullable String deltaLog) {

  public static final UniformRule DEFAULT =
      new UniformRule(true, Duration.ofMinutes(15), null, null, null);

  public static final Key<UniformRule> KEY = new Key<>("uniform", UniformRule.class);

  static UniformRule of(Policy policy) {
    return requireNonNullElse(policy.rule(KEY), DEFAULT);
  }
}
