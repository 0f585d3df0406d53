package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import io.bergwatch.web.ApiException;
import java.util.Base64;
import java.util.Comparator;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Selects one page from unsorted items, and keeps only that page in memory. A cursor is a sort key,
 * not an index, so it stays valid when items change and on other replicas.
 */
final class Paging<T> {
  /** A lower rank comes first. The name, which is unique, breaks ties. */
  private record SortKey(long rank, String name) {
    private static final Comparator<SortKey> ORDER =
        comparingLong(SortKey::rank).thenComparing(SortKey::name);

    private static SortKey parse(String cursor) {
      try {
        String[] parts = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(":", 2);
        return new SortKey(Long.parseLong(parts[0]), parts[1]);
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw ApiException.badRequest(
            "'after' is not a cursor. Give the 'next' of the page before.");
      }
    }

    private String cursor() {
      byte[] text = (rank + ":" + name).getBytes(UTF_8);
      return Base64.getUrlEncoder().withoutPadding().encodeToString(text);
    }
  }

  private final TreeMap<SortKey, T> page = new TreeMap<>(SortKey.ORDER);
  private final TreeSet<SortKey> before = new TreeSet<>(SortKey.ORDER);
  private final @Nullable SortKey after;
  private final int limit;
  private int total;
  private boolean hasMore;

  Paging(Parameters parameters) {
    String cursor = parameters.text("after");
    this.after = cursor == null ? null : SortKey.parse(cursor);
    this.limit = parameters.limit();
  }

  void add(long rank, String name, T item) {
    SortKey key = new SortKey(rank, name);
    total++;
    if (after != null && SortKey.ORDER.compare(key, after) <= 0) {
      before.add(key);
      if (before.size() > limit + 1) {
        before.pollFirst();
      }
      return;
    }
    if (page.size() == limit) {
      hasMore = true;
      if (SortKey.ORDER.compare(key, page.lastKey()) > 0) {
        return;
      }
      page.pollLastEntry();
    }
    page.put(key, item);
  }

  Stream<T> items() {
    return page.values().stream();
  }

  /** Null on the last page. */
  @Nullable String next() {
    return hasMore ? page.lastKey().cursor() : null;
  }

  /** Null if the page before is the first, or there is none. */
  @Nullable String previous() {
    return before.size() > limit ? before.first().cursor() : null;
  }

  /** On all pages together. */
  int total() {
    return total;
  }
}
