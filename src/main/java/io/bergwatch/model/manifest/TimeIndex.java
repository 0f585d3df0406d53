package io.bergwatch.model.manifest;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is remembered of the manifests that have been read for a time column: a line for each, and
 * the few data files that decide the answer. Times are epoch milliseconds.
 *
 * @param key the column, by field id, and how it was read. With another key the index is useless.
 * @param committedAt of the snapshot that the index is about
 * @param deleteManifests the ids of those that the files were checked against
 */
public record TimeIndex(
    String key,
    long committedAt,
    List<Manifest> manifests,
    List<Long> deleteManifests,
    List<Group> groups) {
  /**
   * One data manifest.
   *
   * @param id a hash of its path
   * @param newest no file in it has a later time; null if none has a time
   * @param groups a Bloom filter of the groups that it has files of
   * @param unboundedUntil the same as {@code newest}, for its files without usable bounds
   * @param dependsOn the oldest snapshot whose time was needed to judge one of its files. When that
   *     expires, the manifest is read again.
   * @param nextSentinel the earliest sentinel among its files of expired snapshots. When the
   *     table's commits reach that time, the manifest is read again.
   */
  public record Manifest(
      long id,
      @Nullable Long newest,
      long groups,
      @Nullable Periods periods,
      @Nullable Long unboundedUntil,
      @Nullable Long dependsOn,
      @Nullable Long nextSentinel) {}

  /**
   * The periods that a manifest's files touch.
   *
   * @param gaps bit {@code n} is set if none touches the period {@code last - n}, within the
   *     lookback
   */
  public record Periods(long first, long last, BigInteger gaps) {}

  /**
   * The files with one value of the {@code per} field.
   *
   * @param hasValue false for the files whose spec lacks the field, and for all without {@code per}
   */
  public record Group(
      boolean hasValue, @Nullable String value, Ranking newest, Ranking lastAdded) {}

  /**
   * The first few files in some order.
   *
   * @param rest no other file ranks higher; null if there is no other
   */
  public record Ranking(List<DataFile> files, @Nullable Rank rest) {}

  /** A place in an order of files. */
  public record Rank(long first, long second, int tieBreak) implements Comparable<Rank> {
    @Override
    public int compareTo(Rank other) {
      if (first != other.first) {
        return Long.compare(first, other.first);
      }
      return second == other.second
          ? Integer.compare(tieBreak, other.tieBreak)
          : Long.compare(second, other.second);
    }
  }

  /**
   * One data file.
   *
   * @param partition a hash of its spec and partition
   * @param timedRows how many of its rows provably have a real time
   * @param deletes null until it has been checked against the delete files
   */
  public record DataFile(
      String path,
      long manifest,
      int partition,
      long sequenceNumber,
      long rows,
      long timedRows,
      FileTimes times,
      @Nullable Deletes deletes) {
    public DataFile withDeletes(@Nullable Deletes checked) {
      return new DataFile(
          path, manifest, partition, sequenceNumber, rows, timedRows, times, checked);
    }
  }

  /**
   * The times in one file, before any delete.
   *
   * @param newestAtMost {@link #UNTIL_NOW} if it has no usable bounds and its snapshot has expired
   */
  public record FileTimes(
      NewestTime.Bound bound,
      long newestAtMost,
      @Nullable Long newestAtLeast,
      @Nullable Long oldestAtLeast) {
    /** Stands for the limit that follows from the table's current commit, whichever that is. */
    public static final long UNTIL_NOW = Long.MAX_VALUE;
  }

  /**
   * The delete files that may apply to a data file.
   *
   * @param rows they delete at most this many of its rows
   * @param emptied whether a deletion vector provably deletes all of them
   */
  public record Deletes(long rows, boolean emptied) {
    public static final Deletes NONE = new Deletes(0, false);
  }
}
