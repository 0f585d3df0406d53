package io.bergwatch.pipeline.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.support.json.Json;
import java.util.Collection;
import java.util.Set;

/**
 * The body of one request. It stays the same on every attempt.
 *
 * @param id names it in the log; unlike the body, it never contains a secret
 * @param incidents the ids of those that it tells of
 */
record Message(String id, String body, Set<String> incidents) {
  static Message of(String id, Object json, Collection<Incident> about) {
    return new Message(id, Json.write(json), about.stream().map(Incident::id).collect(toSet()));
  }

  int bytes() {
    return body.getBytes(UTF_8).length;
  }

  @Override
  public String toString() {
    return id;
  }
}
