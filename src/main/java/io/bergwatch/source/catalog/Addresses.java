package io.bergwatch.source.catalog;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Checks the properties that hold an address. Addresses appear in messages, so none may hold a
 * secret.
 */
public final class Addresses {
  private static final Pattern ADDRESS_KEY = Pattern.compile("(.*[.-])?(uri|endpoint)|warehouse");
  private static final Pattern PASSWORD =
      Pattern.compile(
          "(?i)://[^/:@]*:(?!\\d+/)\\S*@|[?&;](\\w*password|pwd|\\w*token|\\w*secret|sig)=");

  private Addresses() {}

  static void check(Map<String, String> properties) {
    properties.forEach(
        (key, value) -> {
          if (ADDRESS_KEY.matcher(key).matches() && PASSWORD.matcher(value).find()) {
            throw new IllegalArgumentException(
                "%s holds a password: take it out, and set %s".formatted(key, instead(key, value)));
          }
          if (key.matches("(s3|glue|sts)\\.endpoint")) {
            web(key, value);
          }
        });
  }

  private static String instead(String key, String address) {
    if (address.matches("(?i)(jdbc|postgres).*")) {
      return "jdbc.user and jdbc.password: ${env:NAME}";
    }
    if (key.startsWith("s3.") || address.startsWith("s3")) {
      return "s3.access-key-id and s3.secret-access-key: ${env:NAME}";
    }
    if (address.matches("(abfs|wasb).*")) {
      return "adls.sas-token: ${env:NAME}";
    }
    return "token, credential or rest.auth.basic.password: ${env:NAME}";
  }

  /** The address without a trailing slash, or an {@link IllegalArgumentException} if it is none. */
  public static String web(String key, String address) {
    if (address.contains("?")) {
      throw new IllegalArgumentException(key + " has a query: end it before the question mark");
    }
    return withQuery(key, address).replaceFirst("/+$", "");
  }

  /** A web address that is called as it stands, and so may have a query. */
  public static String withQuery(String key, String address) {
    try {
      URI uri = new URI(address);
      if (uri.getRawAuthority() != null && address.matches("https?://[^@/#]+(/[^#]*)?")) {
        return address;
      }
    } catch (URISyntaxException e) {
      // Refused below, in words that do not quote it.
    }
    throw new IllegalArgumentException(
        key + " is not a web address: write it as https://host/path, with no user");
  }
}
