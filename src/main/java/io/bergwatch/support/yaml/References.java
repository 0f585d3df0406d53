package io.bergwatch.support.yaml;

import io.bergwatch.support.secret.Secrets;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in <code>${env:NAME}</code> and <code>${file:PATH}</code>. */
record References(Path configuration, InputFiles inputs) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*)(}?)");

  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i).*(token|secret|password|credential|key)s?\\s*");

  static boolean occurIn(String text) {
    return REFERENCE.matcher(text).results().anyMatch(found -> found.group(1) != null);
  }

  /**
   * Masks what it fills in from then on, if the text is a secret or the reference's name says so.
   * Throws {@link IllegalArgumentException} when a reference leads nowhere.
   */
  String fillIn(String text, boolean secret) {
    return REFERENCE
        .matcher(text)
        .replaceAll(found -> Matcher.quoteReplacement(valueOf(found, secret)));
  }

  boolean anyUnsetIn(String text) {
    try {
      fillIn(text, false);
      return false;
    } catch (IllegalArgumentException e) {
      return true;
    }
  }

  private String valueOf(MatchResult found, boolean secret) {
    String reference = found.group(1);
    if (reference == null) {
      return "${";
    }
    String value = lookUp(reference, !found.group(2).isEmpty());
    return secret || SECRET_NAME.matcher(reference).matches() ? Secrets.register(value) : value;
  }

  private String lookUp(String reference, boolean closed) {
    String target = reference.substring(reference.indexOf(':') + 1).strip();
    String scheme = reference.stripLeading().toLowerCase(Locale.ROOT);
    if (closed && scheme.startsWith("env:")) {
      String value = inputs.variable(target).orElse("").strip();
      if (value.isEmpty()) {
        throw new IllegalArgumentException(
            "the environment variable " + target + " is empty or not set: export it");
      }
      return value;
    }
    if (closed && scheme.startsWith("file:")) {
      Path file = InputFiles.resolve(configuration, target);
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
