package io.bergwatch.model.policy;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.model.Key;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Digest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the engine needs to judge one table. It travels with each read, so replicas with
 * different copies of the configuration cannot disagree about a record.
 *
 * @param unreadableAfter how long reads may fail before that is an incident
 * @param rules each signal's rule, by its {@link Key}
 */
public record Policy(
    Duration pollInterval,
    Duration unreadableAfter,
    String branch,
    Alerting alerting,
    @JsonAnyGetter @JsonAnySetter @JsonDeserialize(contentUsing = Key.Reader.class)
        Map<String, Object> rules) {
  public static final Duration DEFAULT_POLL_INTERVAL = Duration.ofSeconds(30);

  public Policy {
    rules = Key.copyOf(rules);
  }

  public <R> @Nullable R rule(Key<R> key) {
    return key.in(rules);
  }

  /**
   * Tells whether a policy has changed. It is computed as in format version 1, or pollers of the
   * two releases would report every table at every poll while they run side by side.
   */
  public String digest() {
    ObjectNode json =
        Json.MAPPER.valueToTree(
            new Policy(pollInterval, unreadableAfter, branch, alerting, Map.of()));
    List.of("freshness", "drift", "uniform", "volume").forEach(json::putNull);
    new TreeMap<>(rules).forEach(json::putPOJO);
    return Digest.of(Json.write(json));
  }
}
