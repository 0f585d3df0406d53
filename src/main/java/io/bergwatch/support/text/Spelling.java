package io.bergwatch.support.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the word that was probably meant. */
public final class Spelling {
  private static final Pattern LIKE_A_KEY = Pattern.compile("[\\p{L}_][\\p{L}\\d_. -]{0,39}");

  private Spelling() {}

  /** The known word that a slip of the hand could have turned into this one. */
  public static Optional<String> nearest(String typed, Collection<String> known) {
    return known.stream()
        .filter(word -> distance(typed, word) <= Math.max(1, word.length() / 4))
        .min(
            Comparator.<String>comparingInt(word -> distance(typed, word))
                .thenComparing(Comparator.naturalOrder()));
  }

  /** The remedy for an unknown word: the nearest known one, or else all of them. */
  public static String advice(String typed, Collection<String> known) {
    return nearest(typed, known)
        .map(word -> "did you mean '" + word + "'?")
        .orElseGet(() -> "use one of " + String.join(", ", new TreeSet<>(known)));
  }

  /** The word that was typed, whatever its letter case, and whether parted by - or _. */
  public static String oneOf(String typed, Collection<String> words) {
    return words.stream()
        .filter(word -> letters(word).equals(letters(typed)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'" + typed + "' is unknown: " + advice(typed, words)));
  }

  /** Throws {@link IllegalArgumentException}, with the remedy, when no constant has that name. */
  public static <E extends Enum<E>> E constant(String typed, Class<E> type) {
    String code = oneOf(typed, Stream.of(type.getEnumConstants()).map(Text::code).toList());
    return Enum.valueOf(type, code.toUpperCase(Locale.ROOT));
  }

  public static String unknownKey(String typed, Collection<String> known) {
    return "unknown key " + key(typed) + ": " + advice(typed, known);
  }

  /** A missing space or colon turns a secret into a key, so an odd key is not repeated. */
  public static String key(String typed) {
    return LIKE_A_KEY.matcher(typed).matches() ? "'" + typed + "'" : "(not shown)";
  }

  private static String letters(String word) {
    return word.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
  }

  /** Edits from one word to the other, where a swap of neighbours is one. */
  private static int distance(String typed, String known) {
    String from = letters(typed);
    String to = letters(known);
    int[][] edits = new int[from.length() + 1][to.length() + 1];
    for (int i = 0; i <= from.length(); i++) {
      for (int j = 0; j <= to.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int best = edits[i - 1][j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        best = Math.min(best, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        boolean swapped =
            i > 1
                && j > 1
                && from.charAt(i - 1) == to.charAt(j - 2)
                && from.charAt(i - 2) == to.charAt(j - 1);
        edits[i][j] = swapped ? Math.min(best, edits[i - 2][j - 2] + 1) : best;
      }
    }
    return edits[from.length()][to.length()];
  }
}
