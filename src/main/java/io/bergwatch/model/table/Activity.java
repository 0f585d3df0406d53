package io.bergwatch.model.table;

import io.bergwatch.support.json.SchemaName;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The freshness clocks of a table.
 *
 * @param lastData the newest commit that changed rows
 * @param lastLoad the newest commit that added rows; null if an earlier release read the table
 * @param lastCommit the newest commit of any kind but maintenance
 * @param maintenanceSince how many maintenance commits followed {@code lastData}
 * @param emptySince how many empty commits followed {@code lastData}
 * @param engine what made the newest commit, where it said so
 */
@SchemaName("Activity")
@RecordBuilder
public record Activity(
    LastChange lastData,
    @Nullable LastChange lastLoad,
    LastChange lastCommit,
    int maintenanceSince,
    int emptySince,
    @Nullable String engine)
    implements ActivityBuilder.With {

  /** A table of which only this is known, such as a bound from history that is gone. */
  public static Activity of(LastChange last) {
    return new Activity(last, last, last, 0, 0, null);
  }

  /** The last load. If it was not recorded, the last data change is an upper bound for it. */
  public LastChange lastLoadOrBound() {
    return lastLoad == null ? lastData.asUpperBound() : lastLoad;
  }

  /** Combines each clock with the same clock of another activity. */
  public Activity combine(Activity other, BinaryOperator<LastChange> choose) {
    return withLastData(choose.apply(lastData, other.lastData))
        .withLastLoad(choose.apply(lastLoadOrBound(), other.lastLoadOrBound()))
        .withLastCommit(choose.apply(lastCommit, other.lastCommit));
  }

  public Activity asUpperBounds() {
    return combine(this, (change, same) -> change.asUpperBound());
  }
}
