package io.bergwatch.model.table;

import java.util.ArrayList;
import java.util.List;

/** Merges two histories of the same period. */
public final class HistoryMerge {
  /**
   * Interleaves by time, with ties going to the first. Each keeps its own order whatever its times
   * say, because clocks may be wrong and cause must still come before effect.
   */
  public static List<HistoryEntry> merge(List<HistoryEntry> first, List<HistoryEntry> second) {
    List<HistoryEntry> merged = new ArrayList<>(first.size() + second.size());
    int taken = 0;
    for (HistoryEntry entry : first) {
      while (taken < second.size() && second.get(taken).at().isBefore(entry.at())) {
        merged.add(second.get(taken++));
      }
      merged.add(entry);
    }
    merged.addAll(second.subList(taken, second.size()));
    return merged;
  }
}
