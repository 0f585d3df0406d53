package io.bergwatch.signal.freshness;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.support.json.SchemaName;
import java.util.List;
import java.util.stream.Stream;

/** Which commits keep a table fresh. Maintenance never does. */
@SchemaName("FreshnessClock")
public enum FreshnessClock {
  /** Those that change rows. */
  DATA,
  /** Empty ones too: the writer is alive, though it may have nothing to load. */
  COMMIT,
  /** Only those that add rows, so that a retention job's deletes do not hide that loads stopped. */
  LOAD;

  public LastChange lastChangeIn(Activity activity) {
    return switch (this) {
      case DATA -> activity.lastData();
      case COMMIT -> activity.lastCommit();
      case LOAD -> activity.lastLoadOrBound();
    };
  }

  /** The commits that count. Of a UniForm table, only Delta's count. */
  public Stream<HistoryEntry> commitsIn(List<? extends HistoryEntry> history, boolean fromDelta) {
    return history.stream()
        .filter(
            entry ->
                fromDelta
                    ? entry instanceof Change.DeltaCommit delta
                        && counts(delta.effect(), delta.isLoad())
                    : entry instanceof Change.Commit commit
                        && counts(commit.effect(), commit.isLoad()))
        .map(HistoryEntry.class::cast);
  }

  private boolean counts(Change.Effect effect, boolean load) {
    return switch (this) {
      case DATA -> effect == Change.Effect.DATA;
      case COMMIT -> effect != Change.Effect.MAINTENANCE;
      case LOAD -> load;
    };
  }
}
