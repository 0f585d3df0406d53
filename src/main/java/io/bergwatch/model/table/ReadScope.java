package io.bergwatch.model.table;

import org.jspecify.annotations.Nullable;

/**
 * What to read of a table.
 *
 * @param deltaLog the {@code _delta_log} folder, when a rule names it
 * @param watchesDelta whether the Delta log of a table with Iceberg metadata must be readable
 * @param recentCommits how many past commits to report at first sight
 * @param fullHistory whether to walk older metadata files at first sight, and to report any amount
 *     of history in one observation; not for what goes through Kafka
 */
public record ReadScope(
    String branch,
    @Nullable String deltaLog,
    boolean watchesDelta,
    int recentCommits,
    boolean fullHistory) {
  private static final int DEFAULT_COMMITS = 200;
  private static final int COMMITS_TO_LEARN_FROM = 1_500;

  /** The least that a poll reads. Each signal then adds what its rule needs. */
  public static ReadScope of(String branch) {
    return new ReadScope(branch, null, true, DEFAULT_COMMITS, false);
  }

  /** The same, with enough commits for a rule that learns from the past. */
  public ReadScope forLearning() {
    return withCommits(COMMITS_TO_LEARN_FROM);
  }

  public boolean learns() {
    return recentCommits > DEFAULT_COMMITS;
  }

  public ReadScope withCommits(int count) {
    return new ReadScope(branch, deltaLog, watchesDelta, count, fullHistory);
  }

  public ReadScope withDelta(@Nullable String log, boolean watched) {
    return new ReadScope(branch, log, watched, recentCommits, fullHistory);
  }

  public ReadScope withFullHistory(boolean full) {
    return new ReadScope(branch, deltaLog, watchesDelta, recentCommits, full);
  }
}
