package io.bergwatch.support;

import java.util.List;
import java.util.stream.Stream;

/** Immutable lists that keep only their latest items. */
public final class Lists {
  public static <T> List<T> last(List<T> items, int count) {
    return List.copyOf(items.subList(Math.max(0, items.size() - count), items.size()));
  }

  public static <T> List<T> append(List<T> items, T item, int maxSize) {
    return last(Stream.concat(items.stream(), Stream.of(item)).toList(), maxSize);
  }
}
