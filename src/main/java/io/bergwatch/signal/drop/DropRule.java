package io.bergwatch.signal.drop;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.Key;
import io.bergwatch.model.policy.Policy;
import java.time.Duration;

/**
 * What follows when a table's name is gone.
 *
 * @param after how long the name must stay away, so that a swap is no incident
 * @param minLifetime a table that appears and goes within this time was a temporary one
 * @param forgetAfter how long the incident stays open if nobody accepts it
 * @param required whether it is an incident too that the table has never been there
 */
public record DropRule(
    boolean enabled, Duration after, Duration minLifetime, Duration forgetAfter, boolean required) {
  public static final DropRule DEFAULT =
      new DropRule(true, Duration.ofMinutes(1), Duration.ofHours(1), Duration.ofDays(7), false);

  public static final Key<DropRule> KEY = new Key<>("dropped", DropRule.class);

  public static DropRule of(Policy policy) {
    return requireNonNullElse(policy.rule(KEY), DEFAULT);
  }
}
