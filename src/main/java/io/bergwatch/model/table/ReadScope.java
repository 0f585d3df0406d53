package io.bergwatch.model.table;

import io.bergwatch.model.policy.Policy;
import org.jspecify.annotations.Nullable;

/**
 * What to read of a table.
 *
 * @param deltaLog the {@code _delta_log} folder, when a rule names it
 * @param recentCommits how many past commits to report at first sight
 * @param fullHistory whether to walk older metadata files at first sight, and to report any amount
 *     of history in one observation; not for what goes through Kafka
 */
public record ReadScope(
    String branch, @Nullable String deltaLog, int recentCommits, boolean fullHistory) {

  /** The scope of a poll under that policy. One that learns from the past is given more of it. */
  public static ReadScope of(Policy policy) {

    return new ReadScope(
        policy.branch(), policy.uniform().deltaLog(), policy.learns() ? 1_500 : 200, false);
  }

  /** The same, with all the history that the metadata holds. */
  public ReadScope withFullHistory() {
    return new ReadScope(branch, deltaLog, Integer.MAX_VALUE, true);
  }

  /** The same, with all commits of the current metadata file; not for what goes through Kafka. */
  public ReadScope withAllCommits() {
    return new ReadScope(branch, deltaLog, Integer.MAX_VALUE, fullHistory);
  }
}
