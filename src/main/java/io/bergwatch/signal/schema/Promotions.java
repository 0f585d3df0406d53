package io.bergwatch.signal.schema;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The changes of type that leave every stored value readable. */
final class Promotions {
  private static final Pattern DECIMAL = Pattern.compile("decimal\\((\\d{1,9}), ?(\\d{1,9})\\)");

  /** Iceberg's own {@code isPromotionAllowed} lacks those of format version 3. */
  static boolean widens(String from, String to) {
    return switch (from) {
      case "int" -> to.equals("long");
      case "float" -> to.equals("double");
      case "date" -> to.equals("timestamp") || to.equals("timestamp_ns");
      case "unknown" -> true;
      default -> gainsPrecision(DECIMAL.matcher(from), DECIMAL.matcher(to));
    };
  }

  private static boolean gainsPrecision(Matcher from, Matcher to) {
    return from.matches()
        && to.matches()
        && from.group(2).equals(to.group(2))
        && Integer.parseInt(to.group(1)) > Integer.parseInt(from.group(1));
  }
}
