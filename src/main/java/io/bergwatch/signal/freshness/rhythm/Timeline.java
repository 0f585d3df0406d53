package io.bergwatch.signal.freshness.rhythm;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** A table's past, from one commit to another, with the silences in it, oldest first. */
record Timeline(long start, List<Silence> silences, long end) {

  /** The same time, in which commits that are closer than this count as one load. */
  Timeline coarsened(long shortestSilence) {
    List<Silence> kept = new ArrayList<>(silences.size());
    for (Silence silence : silences) {
      if (silence.length() >= shortestSilence) {
        kept.add(silence);
      }
    }
    return new Timeline(start, kept, end);
  }

  /** What followed the silence with that index. */
  Timeline after(int index) {
    return new Timeline(
        silences.get(index).end(), silences.subList(index + 1, silences.size()), end);
  }

  /** How long the load went on that came before the silence with that index, or after the last. */
  long loadBefore(int index) {
    long from = index == 0 ? start : silences.get(index - 1).end();
    return (index == silences.size() ? end : silences.get(index).start()) - from;
  }

  /** A measure of each of the latest silences, which is given the index. */
  Sample latest(int most, IntToLongFunction measure) {
    return Sample.of(
        IntStream.range(Math.max(0, silences.size() - most), silences.size()).mapToLong(measure));
  }

  Sample latestSilences(int most) {
    return latest(most, index -> silences.get(index).length());
  }
}
