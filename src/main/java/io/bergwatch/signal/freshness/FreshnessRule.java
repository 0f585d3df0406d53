package io.bergwatch.signal.freshness;

import io.bergwatch.model.Key;
import io.bergwatch.model.policy.Policy;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * When a table counts as stale.
 *
 * @param criticalAfter when set, the incident opens as a warning and turns critical this long after
 *     the missed deadline
 */
public record FreshnessRule(
    Expectation expectation, FreshnessClock clock, @Nullable Duration criticalAfter) {
  public static final Key<FreshnessRule> KEY = new Key<>("freshness", FreshnessRule.class);

  /** The policy's expectation, if it is to be learned. */
  public static Optional<Expectation.Auto> auto(Policy policy) {
    FreshnessRule rule = policy.rule(KEY);
    return rule != null && rule.expectation instanceof Expectation.Auto auto
        ? Optional.of(auto)
        : Optional.empty();
  }

  public static FreshnessClock clockOf(Policy policy) {
    FreshnessRule rule = policy.rule(KEY);
    return rule == null ? FreshnessClock.DATA : rule.clock;
  }
}
