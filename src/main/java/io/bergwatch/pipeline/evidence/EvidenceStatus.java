package io.bergwatch.pipeline.evidence;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the evidence stands, as this replica last saw it.
 *
 * @param backlog offsets on Kafka that are not in the tables yet
 * @param recordedThrough up to when the states of tables are; null if that is not known
 * @param problem why the tables are behind, and the remedy; null if they are not
 * @param budgets what each table with an objective has left of its budget for the last 30 days
 */
public record EvidenceStatus(
    long backlog,
    @Nullable Instant recordedThrough,
    @Nullable String problem,
    Map<String, Double> budgets) {
  static final EvidenceStatus UNKNOWN = new EvidenceStatus(0, null, null, Map.of());
}
