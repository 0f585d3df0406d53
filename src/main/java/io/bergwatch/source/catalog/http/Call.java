package io.bergwatch.source.catalog.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request.
 *
 * @param body null for a GET; the only POSTs are those that ask for a token
 * @param action what is being tried, to follow "Cannot" in a message
 * @param permission what that needs, to follow "Grant"
 */
public record Call(
    String url,
    Map<String, String> headers,
    @Nullable String body,
    String action,
    String permission) {

  public static Call get(String url, String action, String permission) {
    return new Call(url, Map.of(), null, action, permission);
  }

  /** Text as one segment of a path, or as one value of a query. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  public Call withQuery(String name, String value) {
    String longer = url + (url.contains("?") ? "&" : "?") + name + "=" + encode(value);
    return new Call(longer, headers, body, action, permission);
  }

  public Call withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return withHeaders(more);
  }

  Call withHeaders(Map<String, String> replacement) {
    return new Call(url, replacement, body, action, permission);
  }

  public Call posting(String contentType, String content) {
    return new Call(url, headers, content, action, permission)
        .withHeader("Content-Type", contentType);
  }

  /** Leaves out the headers and the body, which hold secrets. */
  @Override
  public String toString() {
    return action;
  }
}
