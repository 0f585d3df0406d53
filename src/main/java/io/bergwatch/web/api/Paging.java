package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;

import io.bergwatch.web.ApiException;
import java.util.Base64;
import java.util.Comparator;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks one page from items that come in any order, and holds no more than that page. A cursor
 * names a place in the order, not an index, so it stays right when items come and go, and at
 * another replica.
 */
final class Paging<T> {
  /** A lower rank comes first. The name, which is unique, breaks ties. */
  record Place(long rank, String name) {
    private static final Comparator<Place> ORDER =
        comparingLong(Place::rank).thenComparing(Place::name);

    private static Place parse(String cursor) {
      try {
        String[] parts = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(":", 2);
        return new Place(Long.parseLong(parts[0]), parts[1]);
      } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
        throw ApiException.badRequest(
            "'after' is not a cursor. Give the 'next' of the page before.");
      }
    }

    private String cursor() {
      return Base64.getUrlEncoder()
          .withoutPadding()
          .encodeToString((rank + ":" + name).getBytes(UTF_8));
    }
  }

  private final TreeMap<Place, T> page = new TreeMap<>(Place.ORDER);
  private final @Nullable Place after;
  private final int limit;
  private int total;
  private boolean more;

  Paging(Parameters parameters) {
    String cursor = parameters.text("after");
    this.after = cursor == null ? null : Place.parse(cursor);
    this.limit = parameters.limit();
  }

  void offer(Place place, T item) {
    total++;
    if (after != null && Place.ORDER.compare(place, after) <= 0) {
      return;
    }
    if (page.size() == limit) {
      more = true;
      if (Place.ORDER.compare(place, page.lastKey()) > 0) {
        return;
      }
      page.pollLastEntry();
    }
    page.put(place, item);
  }

  Stream<T> items() {
    return page.values().stream();
  }

  /** Null on the last page. */
  @Nullable String next() {
    return more ? page.lastKey().cursor() : null;
  }

  /** On all pages together. */
  int total() {
    return total;
  }
}
