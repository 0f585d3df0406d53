package io.bergwatch.support.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;

/** Finds the word that was probably meant. */
public final class Spelling {
  private static final Pattern LIKE_A_KEY = Pattern.compile("[\\p{L}_][\\p{L}\\d_. -]{0,39}");

  private static final DamerauLevenshteinDistance DISTANCE = new DamerauLevenshteinDistance(null);

  /** The known word of which this one could be a typo. */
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

  /** The word that was typed, ignoring letter case, hyphens and underscores. */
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

  /** The edit distance, in which swapping two adjacent letters is one edit. */
  private static int distance(String typed, String known) {
    return DISTANCE.apply(letters(typed), letters(known));
  }

  /** The name itself, or else the only one that differs from it in letter case alone. */
  public static Optional<String> find(String typed, Collection<String> names) {
    if (names.contains(typed)) {
      return Optional.of(typed);
    }
    List<String> similar = names.stream().filter(typed::equalsIgnoreCase).toList();
    return similar.size() == 1 ? Optional.of(similar.get(0)) : Optional.empty();
  }
}
