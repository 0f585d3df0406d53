package io.bergwatch.signal.nulls;

import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.Key;
import io.bergwatch.model.manifest.Load;
import io.bergwatch.support.Lists;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The null counts of a table's recent loads. It outlasts the expiry of their snapshots.
 *
 * @param loads oldest first
 * @param emptied when each column that used to be filled first arrived all null, by field id. It
 *     stays here until it is filled again, however long that takes.
 * @param accepted the columns whose nulls are intended, until no remembered load has too many
 */
record NullHistory(List<Load> loads, Map<Integer, Instant> emptied, List<Integer> accepted) {
  static final Key<NullHistory> KEY = new Key<>("nulls", NullHistory.class);
  static final NullHistory NONE = new NullHistory(List.of(), Map.of(), List.of());

  private static final int MAX_LOADS = 20;

  /** A column with at most this share of nulls is filled. */
  private static final double FILLED = 0.8;

  /**
   * An emptied column must fall below this share to recover, so that its incident does not flap.
   */
  private static final double RECOVERED = 0.9;

  private static final double ALL_NULL = 0.99;

  /** The rows of one column in one load, or in several small ones. */
  record Sample(Instant at, long rows, long nulls) {
    double share() {
      return (double) nulls / rows;
    }
  }

  /** With the loads that are now the newest. Those that were rolled back are forgotten. */
  NullHistory after(List<Load> read, Instant headAt) {
    Instant readFrom = read.isEmpty() ? headAt.plusMillis(1) : read.get(0).at();
    Set<String> ids = read.stream().map(Load::snapshotId).collect(toSet());
    List<Load> all =
        Stream.concat(
                loads.stream()
                    .filter(
                        load -> load.at().isBefore(readFrom) && !ids.contains(load.snapshotId())),
                read.stream().filter(load -> load.rows() > 0))
            .toList();
    return new NullHistory(Lists.last(all, MAX_LOADS), emptied, accepted);
  }

  /** Brings {@code emptied} and {@code accepted} up to date for these columns. */
  NullHistory judged(Set<Integer> fieldIds, NullsRule rule) {
    Map<Integer, Instant> stillEmptied = new TreeMap<>();
    List<Integer> stillAccepted = new ArrayList<>();
    for (int fieldId : fieldIds) {
      List<Sample> samples = samples(fieldId, rule.minRows());
      if (accepted.contains(fieldId)
          && (samples.isEmpty() || samples.stream().anyMatch(sample -> isTooHigh(sample, rule)))) {
        stillAccepted.add(fieldId);
      } else if (emptied.containsKey(fieldId)
          && (samples.isEmpty() || samples.get(0).share() >= RECOVERED)) {
        stillEmptied.put(fieldId, emptied.get(fieldId));
      } else {
        emptiedAt(samples).ifPresent(since -> stillEmptied.put(fieldId, since));
      }
    }
    return new NullHistory(loads, stillEmptied, stillAccepted);
  }

  static boolean isTooHigh(Sample sample, NullsRule rule) {
    BigDecimal limit = rule.maxSharePercent();
    return limit == null
        ? sample.share() >= RECOVERED
        : BigDecimal.valueOf(sample.nulls())
                .movePointRight(2)
                .compareTo(limit.multiply(BigDecimal.valueOf(sample.rows())))
            > 0;
  }

  /** Since when the samples are all null, if most of those before were filled. */
  private static Optional<Instant> emptiedAt(List<Sample> samples) {
    int run = (int) samples.stream().takeWhile(sample -> sample.share() >= ALL_NULL).count();
    List<Sample> before = samples.subList(run, samples.size());
    boolean wasFilled =
        2 * before.stream().filter(sample -> sample.share() <= FILLED).count() > before.size();
    return run > 0 && wasFilled ? Optional.of(samples.get(run - 1).at()) : Optional.empty();
  }

  /**
   * Newest first, each of at least that many rows. They end at a load with no count for the column.
   */
  List<Sample> samples(int fieldId, int minRows) {
    List<Sample> samples = new ArrayList<>();
    long rows = 0;
    long nulls = 0;
    for (int index = loads.size() - 1; index >= 0; index--) {
      Load load = loads.get(index);
      Long count = load.nulls().get(fieldId);
      if (count == null) {
        break;
      }
      rows += load.rows();
      nulls += count;
      if (rows >= minRows) {
        samples.add(new Sample(load.at(), rows, nulls));
        rows = 0;
        nulls = 0;
      }
    }
    return samples;
  }

  NullHistory accepting(Collection<Integer> fieldIds) {
    Map<Integer, Instant> others = new TreeMap<>(emptied);
    others.keySet().removeAll(fieldIds);
    return new NullHistory(
        loads, others, Stream.concat(accepted.stream(), fieldIds.stream()).distinct().toList());
  }

  Optional<Load> newest() {
    return loads.isEmpty() ? Optional.empty() : Optional.of(loads.get(loads.size() - 1));
  }
}
