package io.bergwatch.source.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.manifest.NewestTime.Bound;
import io.bergwatch.model.manifest.TimeIndex;
import io.bergwatch.model.manifest.TimeIndex.DataFile;
import io.bergwatch.model.manifest.TimeIndex.Deletes;
import io.bergwatch.model.manifest.TimeIndex.FileTimes;
import io.bergwatch.model.manifest.TimeIndex.Ranking;
import io.bergwatch.source.manifest.TopFiles.Order;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.MurmurHash3;
import org.jspecify.annotations.Nullable;

/** The files with one value of the {@code per} field, and what they prove about its newest time. */
final class FileGroup {
  /**
   * {@code hasValue} is false for the files whose spec lacks the field, and for all without {@code
   * per}.
   */
  record Id(boolean hasValue, @Nullable String value) {
    static final Id WITHOUT_VALUE = new Id(false, null);

    /** Its two bits in a manifest's Bloom filter. */
    long bits() {
      int hash = MurmurHash3.hash32x86((hasValue + " " + value).getBytes(UTF_8));
      return 1L << hash | 1L << (hash >>> 6);
    }
  }

  private static final Ranking NO_FILES = new Ranking(List.of(), null);

  final Id id;
  final long bits;
  private final TopFiles newest;
  private final TopFiles lastAdded;

  FileGroup(Id id) {
    this(new TimeIndex.Group(id.hasValue(), id.value(), NO_FILES, NO_FILES), file -> true);
  }

  FileGroup(TimeIndex.Group stored, Predicate<DataFile> stillThere) {
    id = new Id(stored.hasValue(), stored.value());
    bits = id.bits();
    newest = new TopFiles(Order.NEWEST, stored.newest(), stillThere);
    lastAdded = new TopFiles(Order.LAST_ADDED, stored.lastAdded(), stillThere);
  }

  TopFiles files(Order order) {
    return order == Order.NEWEST ? newest : lastAdded;
  }

  boolean mayBeIn(TimeIndex.Manifest manifest) {
    return (manifest.groups() & bits) == bits;
  }

  /**
   * Whether to offer such a file would change nothing, whatever its path. That holds for nearly
   * all.
   */
  boolean hasDiscardedBetter(long newestTime, long sequenceNumber) {
    return newest.hasDiscardedAbove(
            Order.NEWEST.rank(newestTime, sequenceNumber, Integer.MAX_VALUE))
        && lastAdded.hasDiscardedAbove(
            Order.LAST_ADDED.rank(newestTime, sequenceNumber, Integer.MAX_VALUE));
  }

  void offer(long newestTime, long sequenceNumber, int tieBreak, Supplier<DataFile> file) {
    newest.offer(Order.NEWEST.rank(newestTime, sequenceNumber, tieBreak), file);
    lastAdded.offer(Order.LAST_ADDED.rank(newestTime, sequenceNumber, tieBreak), file);
  }

  Stream<DataFile> knownFiles() {
    return Stream.concat(newest.known().stream(), lastAdded.known().stream());
  }

  void replaceKnownFiles(UnaryOperator<DataFile> change) {
    newest.replaceKnown(change);
    lastAdded.replaceKnown(change);
  }

  /** Whether a file that has not been seen could alter the answer. */
  boolean needsMoreFiles(Order order, boolean tableHasDeletes) {
    return decisiveFile(tableHasDeletes) < 0 && !files(order).isComplete();
  }

  /**
   * The place of the first file that has an exact time and no deletes, or -1. Those after it do not
   * matter.
   */
  private int decisiveFile(boolean tableHasDeletes) {
    List<DataFile> files = newest.known();
    return IntStream.range(0, files.size())
        .filter(
            index ->
                files.get(index).times().bound() == Bound.EXACT
                    && (!tableHasDeletes || Deletes.NONE.equals(files.get(index).deletes())))
        .findFirst()
        .orElse(-1);
  }

  /** Null if the group has no live row. Its files must have been checked against the deletes. */
  @Nullable NewestTime newestTime(long currentLimit) {
    Ranking all = newest.toRanking(Integer.MAX_VALUE);
    boolean emptied =
        newest.hasRoom()
            && all.rest() == null
            && all.files().stream().allMatch(file -> requireNonNull(file.deletes()).emptied());
    return emptied
        ? null
        : knownFiles()
            .map(file -> newestTime(file, currentLimit))
            .reduce(NewestTime::with)
            .orElse(null);
  }

  private static NewestTime newestTime(DataFile file, long currentLimit) {
    FileTimes times = file.times();
    long deleted = requireNonNull(file.deletes()).rows();
    Long atLeast =
        deleted == 0
            ? times.newestAtLeast()
            : deleted < file.timedRows() ? times.oldestAtLeast() : null;
    return new NewestTime(
        deleted > 0 && times.bound() == Bound.EXACT ? Bound.AT_MOST : times.bound(),
        Instant.ofEpochMilli(
            times.newestAtMost() == FileTimes.UNTIL_NOW ? currentLimit : times.newestAtMost()),
        atLeast == null ? null : Instant.ofEpochMilli(atLeast));
  }

  /**
   * Empty if it has no files. Without deletes, the files after the decisive one are not worth
   * storing.
   */
  Optional<TimeIndex.Group> toStored(boolean tableHasDeletes) {
    int decisive = tableHasDeletes ? -1 : decisiveFile(false);
    Ranking byTime = newest.toRanking(decisive < 0 ? Integer.MAX_VALUE : decisive + 1);
    return byTime.equals(NO_FILES)
        ? Optional.empty()
        : Optional.of(
            new TimeIndex.Group(
                id.hasValue(),
                id.value(),
                byTime,
                lastAdded.toRanking(decisive < 0 ? Integer.MAX_VALUE : 0)));
  }
}
