package io.bergwatch.signal.volume;

import io.bergwatch.model.Key;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Which changes in the number of rows open an incident.
 *
 * @param maxDropPercent the share of its rows that a table may lose within a day; null for any
 * @param loadFactor by how many times a period's load may miss its usual range; null for any
 * @param settle how long missing rows get to arrive, since one overwrite can be two commits
 */
record VolumeRule(
    @Nullable Integer maxDropPercent,
    @Nullable BigDecimal loadFactor,
    Duration period,
    Duration settle) {
  static final Key<VolumeRule> KEY = new Key<>("volume", VolumeRule.class);
}
