package io.bergwatch.support.yaml;

import io.bergwatch.support.secret.Secrets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>${env:NAME}</code> and <code>${file:PATH}</code>. */
record References(Path configuration, InputFiles inputs) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");

  static boolean occurIn(String text) {
    return REFERENCE.matcher(text).results().anyMatch(found -> found.group(1) != null);
  }

  /** Throws {@link IllegalArgumentException} when a reference leads nowhere. */
  String fillIn(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    found.group(1) == null
                        ? "${"
                        : Secrets.register(lookUp(found.group(1), !found.group(2).isEmpty()))));
  }

  private String lookUp(String reference, boolean closed) {
    String target = reference.substring(reference.indexOf(':') + 1).strip();
    String scheme = reference.stripLeading().toLowerCase(Locale.ROOT);
    if (closed && scheme.startsWith("env:")) {
      return inputs
          .variable(target)
          .map(String::strip)
          .filter(value -> !value.isEmpty())
          .orElseThrow(
              () ->
                  new IllegalArgumentException(
                      "the environment variable " + target + " is empty or not set: export it"));
    }
    if (closed && scheme.startsWith("file:")) {
      Path file = configuration.resolveSibling(target);
      String value = inputs.text(file).strip();
      if (value.isEmpty()) {
        throw new IllegalArgumentException(file + " is empty: put the value in it");
      }
      return value;
    }
    throw new IllegalArgumentException(
        "write a reference as ${env:NAME} or ${file:PATH}, and a literal ${ as $${");
  }
}
