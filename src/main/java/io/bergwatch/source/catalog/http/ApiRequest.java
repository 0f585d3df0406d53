package io.bergwatch.source.catalog.http;

import io.bergwatch.support.text.Text;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One request.
 *
 * @param body null for a GET; POST is used only to request tokens and credentials
 * @param action what is being tried, to follow "Cannot" in a message
 * @param permission what that needs, to follow "Grant"
 */
public record ApiRequest(
    String url,
    Map<String, String> headers,
    @Nullable String body,
    String action,
    String permission) {

  public static ApiRequest get(String url, String action, String permission) {
    return new ApiRequest(url, Map.of(), null, action, permission);
  }

  public ApiRequest withQuery(String name, String value) {
    String withParameter =
        url + (url.contains("?") ? "&" : "?") + name + "=" + Text.urlEncode(value);
    return new ApiRequest(withParameter, headers, body, action, permission);
  }

  public ApiRequest withHeader(String name, String value) {
    Map<String, String> more = new HashMap<>(headers);
    more.put(name, value);
    return withHeaders(more);
  }

  ApiRequest withHeaders(Map<String, String> replacement) {
    return new ApiRequest(url, replacement, body, action, permission);
  }

  public ApiRequest asPost(String contentType, String content) {
    return new ApiRequest(url, headers, content, action, permission)
        .withHeader("Content-Type", contentType);
  }

  /** Leaves out the headers and the body, which hold secrets. */
  @Override
  public String toString() {
    return action;
  }
}
