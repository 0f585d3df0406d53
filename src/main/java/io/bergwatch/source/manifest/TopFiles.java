package io.bergwatch.source.manifest;

import io.bergwatch.model.manifest.TimeIndex;
import io.bergwatch.model.manifest.TimeIndex.DataFile;
import io.bergwatch.model.manifest.TimeIndex.Rank;
import io.bergwatch.model.manifest.TimeIndex.Ranking;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The first few files of one group in one order, while a {@link TimeIndex} is updated. When the
 * files that were kept are removed from the table, what followed them is no longer known, and the
 * manifests that may hold it must be read again.
 */
final class TopFiles {
  enum Order {
    /**
     * Gives the upper bound. The files after the first can give a lower bound if deletes touch it.
     */
    NEWEST(4),
    /** In an upsert stream, only the files of the last commit are safe from equality deletes. */
    LAST_ADDED(1);

    private final int limit;

    Order(int limit) {
      this.limit = limit;
    }

    Rank rank(long newest, long sequenceNumber, int tieBreak) {
      return this == NEWEST
          ? new Rank(newest, sequenceNumber, tieBreak)
          : new Rank(sequenceNumber, newest, tieBreak);
    }

    Rank rank(DataFile file) {
      return rank(file.times().newestAtMost(), file.sequenceNumber(), file.path().hashCode());
    }
  }

  private final Order order;
  private final NavigableMap<Rank, DataFile> files = new TreeMap<>(Comparator.reverseOrder());

  /** The best of the files that this update has seen and had no room for. */
  private @Nullable Rank discarded;

  /** No file that this update has not seen ranks higher. Null if it has seen them all. */
  private @Nullable Rank unseen;

  TopFiles(Order order, Ranking stored, Predicate<DataFile> stillThere) {
    this.order = order;
    this.unseen = stored.rest();
    stored.files().stream().filter(stillThere).forEach(file -> files.put(order.rank(file), file));
  }

  boolean hasDiscardedAbove(Rank rank) {
    return discarded != null && discarded.compareTo(rank) > 0;
  }

  /** Builds the file only if there is room for it, since most files have no chance. */
  void offer(Rank rank, Supplier<DataFile> file) {
    if (files.size() == order.limit && rank.compareTo(files.lastKey()) < 0) {
      discarded = higher(discarded, rank);
      return;
    }
    files.computeIfAbsent(rank, absent -> file.get());
    if (files.size() > order.limit) {
      discarded = higher(discarded, files.pollLastEntry().getKey());
    }
  }

  /** The files that no unseen file can rank above, the best first. */
  List<DataFile> known() {
    return List.copyOf(knownFiles().values());
  }

  private NavigableMap<Rank, DataFile> knownFiles() {
    return unseen == null ? files : files.headMap(unseen, true);
  }

  /** Whether a read from scratch would find no further file for this list. */
  boolean isComplete() {
    return unseen == null || knownFiles().size() == order.limit;
  }

  boolean hasRoom() {
    return files.size() < order.limit;
  }

  /** Records that every file above that rank has been seen; with null, every file. */
  void seenAbove(@Nullable Rank rank) {
    unseen = rank == null || unseen == null ? null : Collections.min(List.of(unseen, rank));
  }

  void replaceKnown(UnaryOperator<DataFile> change) {
    knownFiles().replaceAll((rank, file) -> change.apply(file));
  }

  /** Keeps at most that many of the known files. */
  Ranking toRanking(int count) {
    List<DataFile> kept = known().stream().limit(count).toList();
    Rank next = files.keySet().stream().skip(kept.size()).findFirst().orElse(null);
    return new Ranking(kept, higher(higher(discarded, unseen), next));
  }

  private static @Nullable Rank higher(@Nullable Rank one, @Nullable Rank other) {
    return one == null || (other != null && other.compareTo(one) > 0) ? other : one;
  }
}
