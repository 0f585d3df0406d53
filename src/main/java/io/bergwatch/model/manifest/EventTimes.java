package io.bergwatch.model.manifest;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The event times in one snapshot.
 *
 * @param newest null if no row has a time
 * @param partitions in the order of their values; empty without {@code per}
 * @param coverage null without {@code complete}, and if no file has a usable range
 */
public record EventTimes(
    @Nullable NewestTime newest, List<Partition> partitions, @Nullable Coverage coverage) {
  /** The rows with one value of the partition field. */
  public record Partition(@Nullable String value, NewestTime newest) {}

  /**
   * The periods from {@code first} to {@code last}, by their numbers.
   *
   * @param missing those that no file can hold a row of
   * @param unproven those that only a file without usable bounds could hold a row of
   */
  public record Coverage(long first, long last, List<Long> missing, List<Long> unproven) {}
}
