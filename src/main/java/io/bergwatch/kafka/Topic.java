package io.bergwatch.kafka;

import static java.util.Map.entry;

import java.time.Duration;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;

/** The topics, each named by a prefix, a dot and its name here. */
public enum Topic {
  /** Poll results and operators' commands. */
  EVENTS,
  /** The public feed: one record for each commit and each change of schema or layout. */
  CHANGES,
  /** One partition, so that each receiver sees one order and keeps one rate limit. */
  INCIDENTS,
  /** The latest small status of each table and catalog. Its partitions are the shards. */
  STATUS,
  /** What only a table's own page needs. */
  DETAILS;

  /** Room for two of the widest schemas that the readers accept. */
  public static final int MAX_RECORD_BYTES = 8 << 20;

  Map<String, String> settings() {
    return switch (this) {
      // Pollers resend whatever is lost, so one day is enough.
      case EVENTS -> retained(Duration.ofDays(1));
      case CHANGES -> retained(Duration.ofDays(7));
      case INCIDENTS -> retained(Duration.ofDays(30));
      case STATUS, DETAILS -> compacted();
    };
  }

  boolean compact() {
    return this == STATUS || this == DETAILS;
  }

  /** Whether its records can hold whole schemas. */
  boolean large() {
    return this == EVENTS || this == DETAILS;
  }

  private static Map<String, String> retained(Duration retention) {
    return topicSettings(
        TopicConfig.CLEANUP_POLICY_DELETE, TopicConfig.RETENTION_MS_CONFIG, retention);
  }

  /** The settings of the compacted topics, which suit the state's changelog too. */
  public static Map<String, String> compacted() {
    return topicSettings(
        TopicConfig.CLEANUP_POLICY_COMPACT,
        TopicConfig.DELETE_RETENTION_MS_CONFIG,
        Duration.ofDays(1));
  }

  /** Only closed segments are cleaned, so segments are kept small and short-lived. */
  private static Map<String, String> topicSettings(String cleanup, String key, Duration time) {
    return Map.ofEntries(
        entry(TopicConfig.CLEANUP_POLICY_CONFIG, cleanup),
        entry(key, Long.toString(time.toMillis())),
        entry(TopicConfig.SEGMENT_BYTES_CONFIG, Integer.toString(50 << 20)),
        entry(TopicConfig.SEGMENT_MS_CONFIG, Long.toString(Duration.ofHours(4).toMillis())),
        entry(TopicConfig.MAX_MESSAGE_BYTES_CONFIG, Integer.toString(MAX_RECORD_BYTES)));
  }
}
