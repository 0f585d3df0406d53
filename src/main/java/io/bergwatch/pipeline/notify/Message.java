package io.bergwatch.pipeline.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.support.json.Json;

/**
 * The body of one request. It stays the same on every attempt.
 *
 * @param id names it in the log; unlike the body, it never contains a secret
 */
record Message(String id, String body) {

  static Message of(String id, Object json) {
    return new Message(id, Json.write(json));
  }

  int bytes() {
    return body.getBytes(UTF_8).length;
  }

  @Override
  public String toString() {
    return id;
  }
}
