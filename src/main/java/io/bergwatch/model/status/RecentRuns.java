package io.bergwatch.model.status;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.lineage.Run;
import java.time.Instant;
import java.util.List;

/**
 * The latest runs whose ids share a key. The topology keeps them to merge each run's events, and
 * does not publish them.
 *
 * @param runs oldest first
 */
@JsonTypeName("recent_runs")
public record RecentRuns(List<Seen> runs) implements Status {
  /** {@code reportedAt} is when the run's outputs were last told of it. */
  public record Seen(Run run, Instant reportedAt) {}

  public static final RecentRuns NONE = new RecentRuns(List.of());
}
