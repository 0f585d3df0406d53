package io.bergwatch.signal.freshness.rhythm;

import java.util.stream.LongStream;

/**
 * Some spans of time, and measures of them that a few wild ones cannot move. All are 0 for none.
 */
final class Sample {
  private final long[] sorted;

  private Sample(long[] sorted) {
    this.sorted = sorted;
  }

  static Sample of(LongStream values) {
    return new Sample(values.sorted().toArray());
  }

  long median() {
    return largest(sorted.length / 2 + 1);
  }

  /** The median distance from the median. */
  long scatter() {
    long median = median();
    Sample distances = of(LongStream.of(sorted).map(value -> Math.abs(value - median)));
    return distances.largest((sorted.length + 1) / 2);
  }

  long upperQuartile() {
    return largest(1 + sorted.length / 4);
  }

  long range() {
    return largest(1) - largest(sorted.length);
  }

  /** The most that so many of them reach. */
  long reachedBy(int count) {
    return sorted.length < count ? 0 : largest(count);
  }

  /** The largest for 1, the second largest for 2, and the smallest for any rank beyond. */
  long largest(int rank) {
    return sorted.length == 0 ? 0 : sorted[Math.max(0, sorted.length - rank)];
  }
}
