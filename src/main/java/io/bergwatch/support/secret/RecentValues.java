package io.bergwatch.support.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The values most recently added, up to a limit, each as written and as a URL would carry it. */
final class RecentValues {
  /** Masking anything shorter would garble ordinary words, and give the value away by doing so. */
  private static final int MIN_LENGTH = 4;

  private final Set<String> oldestFirst = new LinkedHashSet<>();
  private final int limit;

  RecentValues(int limit) {
    this.limit = limit;
  }

  synchronized void add(String value) {
    if (value.length() < MIN_LENGTH) {
      return;
    }
    for (String spelling : List.of(value, URLEncoder.encode(value, UTF_8))) {
      oldestFirst.remove(spelling);
      oldestFirst.add(spelling);
    }
    while (oldestFirst.size() > limit) {
      oldestFirst.remove(oldestFirst.iterator().next());
    }
  }

  /** Sets the bit of every character of the text that is part of a value. */
  synchronized void mark(String text, BitSet marks) {
    oldestFirst.forEach(value -> mark(value, text, marks));
  }

  static void mark(String value, String text, BitSet marks) {
    if (value.length() >= MIN_LENGTH) {
      for (int at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
        marks.set(at, at + value.length());
      }
    }
  }
}
