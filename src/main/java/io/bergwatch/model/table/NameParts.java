package io.bergwatch.model.table;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The dotted, back-quoted notation that names and patterns share. */
final class NameParts {
  record Part(String text, boolean quoted) {}

  static String join(List<String> parts) {
    StringJoiner joined = new StringJoiner(".");
    for (String part : parts) {
      boolean plain = !part.isEmpty() && part.indexOf('.') < 0 && part.indexOf('`') < 0;
      joined.add(plain ? part : quote(part));
    }
    return joined.toString();
  }

  static String quote(String part) {
    return '`' + part.replace("`", "``") + '`';
  }

  static List<Part> split(String text) {
    List<Part> parts = new ArrayList<>();
    for (int start = 0; start <= text.length(); ) {
      boolean quoted = text.startsWith("`", start);
      int end = quoted ? endOfQuoted(text, start) : endOfPlain(text, start);
      String part =
          quoted
              ? text.substring(start + 1, end - 1).replace("``", "`")
              : text.substring(start, end);
      parts.add(new Part(part, quoted));
      start = end + 1;
    }
    return parts;
  }

  private static int endOfPlain(String text, int start) {
    int dot = text.indexOf('.', start);
    int end = dot < 0 ? text.length() : dot;
    if (end == start) {
      throw new IllegalArgumentException("'" + text + "' has an empty part: remove the extra dot");
    }
    return end;
  }

  private static int endOfQuoted(String text, int start) {
    int close = text.indexOf('`', start + 1);
    while (close >= 0 && text.startsWith("``", close)) {
      close = text.indexOf('`', close + 2);
    }
    if (close < 0 || (close + 1 < text.length() && text.charAt(close + 1) != '.')) {
      throw new IllegalArgumentException(
          "'" + text + "' has a stray back-quote: quote a whole part, as in lake.`a.b`.orders");
    }
    return close + 1;
  }
}
