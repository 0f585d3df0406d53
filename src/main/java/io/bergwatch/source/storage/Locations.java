package io.bergwatch.source.storage;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Paths and URIs as table metadata writes them: without percent-encoding. */
public final class Locations {
  private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):/");

  /** In lower case; {@code file} for a plain path, and {@code s3} for its two aliases. */
  public static String scheme(String location) {
    Matcher matcher = SCHEME.matcher(location);
    String scheme = matcher.lookingAt() ? matcher.group(1).toLowerCase(Locale.ROOT) : "file";
    return scheme.equals("s3a") || scheme.equals("s3n") ? "s3" : scheme;
  }

  /** The canonical form: a plain path for a local file, and no trailing slash. */
  public static String normalize(String location) {
    String normal = location;
    Matcher matcher = SCHEME.matcher(location);
    if (matcher.lookingAt()) {
      String scheme = scheme(location);
      String rest = location.substring(matcher.end(1) + 1);
      normal =
          scheme.equals("file") ? rest.replaceFirst("^(//localhost)?/+", "/") : scheme + ":" + rest;
    }
    int end = normal.length();
    while (end > 1 && normal.charAt(end - 1) == '/') {
      end--;
    }
    return normal.substring(0, end);
  }

  public static String child(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  public static String parent(String location) {
    return location.substring(0, Math.max(location.lastIndexOf('/'), 0));
  }

  public static String name(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
