package io.bergwatch.support.yaml;

import io.bergwatch.support.json.Json;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes text so that bergwatch's files read it back as it was. */
public final class YamlText {
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\uFEFF\\uFFFE\\uFFFF]");

  /** In double quotes, and with nothing that would be taken for a reference. */
  public static String quote(String text) {
    return UNPRINTABLE
        .matcher(Json.write(text.replace("${", "$${")))
        .replaceAll(
            match -> String.format(Locale.ROOT, "\\\\u%04x", (int) match.group().charAt(0)));
  }
}
