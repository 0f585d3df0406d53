package io.bergwatch.support.text;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Aligned columns for a terminal, with notes between the rows. */
public final class TextTable {
  /** One long name must not push every row off the screen. */
  private static final int MAX_COLUMN_WIDTH = 60;

  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

  private final List<List<String>> lines = new ArrayList<>();
  private final int[] widths;

  public TextTable(String... headings) {
    widths = new int[headings.length];
    row(headings);
  }

  public void row(String... cells) {
    List<String> printable = Stream.of(cells).map(TextTable::printable).toList();
    for (int i = 0; i < cells.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(width(printable.get(i)), MAX_COLUMN_WIDTH));
    }
    lines.add(printable);
  }

  /** A line under the last row, indented from its second column. */
  public void note(String text) {
    lines.add(List.of("", "  " + printable(text)));
  }

  public void print(PrintWriter out) {
    for (List<String> line : lines) {
      StringBuilder text = new StringBuilder();
      for (int i = 0; i < line.size(); i++) {
        String cell = line.get(i);
        text.append(cell).append(" ".repeat(Math.max(0, widths[i] - width(cell)) + 2));
      }
      out.println(text.toString().stripTrailing());
    }
  }

  /** Names come from tables, and must not be able to control a terminal or forge a line. */
  public static String printable(String text) {
    return UNPRINTABLE
        .matcher(text)
        .replaceAll(
            match -> String.format(Locale.ROOT, "\\\\u%04x", (int) match.group().charAt(0)));
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
