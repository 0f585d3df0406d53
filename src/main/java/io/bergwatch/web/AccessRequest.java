package io.bergwatch.web;

import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a request that {@link AccessPolicy} needs.
 *
 * @param path normalized, as the router sees it
 * @param fromLoopback whether the other end of the connection is on this machine
 * @param headers by lower-case name, with {@code host} filled in under HTTP/2 too
 * @param session the cookie of a browser that has signed in
 */
record AccessRequest(
    String method,
    String path,
    boolean fromLoopback,
    Map<String, String> headers,
    @Nullable String session) {

  boolean isRead() {
    return method.equals("GET") || method.equals("HEAD");
  }

  Optional<String> header(String name) {
    return Optional.ofNullable(headers.get(name));
  }

  /** Leaves out the credentials. */
  @Override
  public String toString() {
    return method + " " + path;
  }
}
