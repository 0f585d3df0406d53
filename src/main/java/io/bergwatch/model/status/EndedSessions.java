package io.bergwatch.model.status;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.event.Event;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * The browser sessions that were signed out before their time.
 *
 * @param sessions by digest, each with the time at which it would have ended
 */
@JsonTypeName("ended_sessions")
public record EndedSessions(Map<String, Instant> sessions) implements Status {
  public static final EndedSessions NONE = new EndedSessions(Map.of());

  public EndedSessions with(Event.SignedOut event) {
    Map<String, Instant> all = new TreeMap<>(sessions);
    all.put(event.session(), event.until());
    all.values().removeIf(event.at()::isAfter);
    return new EndedSessions(all);
  }
}
