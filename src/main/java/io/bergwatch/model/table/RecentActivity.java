package io.bergwatch.model.table;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/** Collects a table's {@link Activity} from its commits, which are added newest first. */
public final class RecentActivity {
  private @Nullable LastChange lastData;
  private @Nullable LastChange lastLoad;
  private @Nullable LastChange lastCommit;
  private int maintenance;
  private int empty;

  public void add(LastChange time, Change.Effect effect, boolean load) {
    if (lastCommit == null && effect != Change.Effect.MAINTENANCE) {
      lastCommit = time;
    }
    if (lastData == null) {
      switch (effect) {
        case DATA -> lastData = time;
        case MAINTENANCE -> maintenance++;
        case EMPTY -> empty++;
      }
    }
    if (lastLoad == null && load) {
      lastLoad = time;
    }
  }

  /** Whether older commits can change nothing. */
  public boolean isComplete() {
    return lastLoad != null;
  }

  /** The activity of these commits, when they follow that one. */
  public Activity after(Activity earlier, @Nullable String engine) {
    return new Activity(
        requireNonNullElse(lastData, earlier.lastData()),
        requireNonNullElse(lastLoad, earlier.lastLoadOrBound()),
        requireNonNullElse(lastCommit, earlier.lastCommit()),
        maintenance + (lastData == null ? earlier.maintenanceSince() : 0),
        empty + (lastData == null ? earlier.emptySince() : 0),
        engine);
  }
}
