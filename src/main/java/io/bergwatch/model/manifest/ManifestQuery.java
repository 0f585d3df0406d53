package io.bergwatch.model.manifest;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a table's rules need from its manifests.
 *
 * @param time null if no column's times are needed
 * @param nullCounts whether to count each column's nulls in the recent loads
 * @param loadTimes whether to find the newest event time in each of the recent loads
 */
@RecordBuilder
public record ManifestQuery(@Nullable TimeColumn time, boolean nullCounts, boolean loadTimes)
    implements ManifestQueryBuilder.With {
  /** Reads no manifest. The watermark comes from the table's metadata. */
  public static final ManifestQuery METADATA_ONLY = new ManifestQuery(null, false, false);

  /**
   * The column that says when each row's event happened.
   *
   * @param name empty if the rule needs a column and names none
   * @param unit of a number since 1970; null for a date, a timestamp or a string
   * @param zone where days begin
   * @param per an identity partition field, each of whose values has a newest time of its own
   * @param period null if gaps are not looked for
   * @param lookback how many periods before the newest are searched for gaps
   */
  public record TimeColumn(
      String name,
      @Nullable EpochUnit unit,
      ZoneId zone,
      @Nullable String per,
      @Nullable CalendarPeriod period,
      int lookback) {}

  public boolean needsLoads() {
    return nullCounts || loadTimes;
  }
}
