package io.bergwatch.model.table;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.manifest.ManifestQuery;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What to read of a table.
 *
 * @param deltaLog the {@code _delta_log} folder, when a rule names it
 * @param watchesDelta whether the Delta log of a table with Iceberg metadata must be readable
 * @param recentCommits how many past commits to report at first sight
 * @param fullHistory whether to walk older metadata files at first sight, and to report any amount
 *     of history in one observation; not for what goes through Kafka
 * @param manifests null if no rule asks about them
 */
@RecordBuilder
public record ReadScope(
    String branch,
    @Nullable String deltaLog,
    boolean watchesDelta,
    int recentCommits,
    boolean fullHistory,
    @Nullable ManifestQuery manifests)
    implements ReadScopeBuilder.With {
  private static final int DEFAULT_COMMITS = 200;
  private static final int COMMITS_TO_LEARN_FROM = 1_500;

  /** The least that a poll reads. Each signal then adds what its rule needs. */
  public static ReadScope of(String branch) {
    return new ReadScope(branch, null, true, DEFAULT_COMMITS, false, null);
  }

  /** The same, with enough commits for a rule that learns from the past. */
  public ReadScope forLearning() {
    return withRecentCommits(COMMITS_TO_LEARN_FROM);
  }

  /** The same, with more to read from the manifests. */
  public ReadScope withManifestQuery(UnaryOperator<ManifestQuery> addition) {
    return withManifests(
        addition.apply(requireNonNullElse(manifests, ManifestQuery.METADATA_ONLY)));
  }

  public boolean learns() {
    return recentCommits > DEFAULT_COMMITS;
  }

  /** Then older metadata files are read too, if the current one has lost commits to expiry. */
  public boolean wantsEveryCommit() {
    return recentCommits == Integer.MAX_VALUE;
  }
}
