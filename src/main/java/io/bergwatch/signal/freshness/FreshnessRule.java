package io.bergwatch.signal.freshness;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When a table counts as stale.
 *
 * @param criticalAfter when set, the incident opens as a warning and turns critical this long after
 *     the missed deadline
 */
public record FreshnessRule(
    Expectation expectation, FreshnessClock clock, @Nullable Duration criticalAfter) {}
