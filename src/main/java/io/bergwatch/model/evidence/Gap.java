package io.bergwatch.model.evidence;

import java.time.Instant;

/**
 * A time for which one of the evidence tables may lack rows.
 *
 * @param id the same however often the gap is found
 */
public record Gap(String id, String table, Instant from, Instant until, Reason reason) {
  public enum Reason {
    /** No replica was recording the states of tables, or Kafka dropped what it recorded. */
    NOT_RECORDED,
    /** Kafka's retention passed before the records were written. */
    EXPIRED_IN_KAFKA,
    /** Kafka lost its last records, as in a power cut. */
    LOST_IN_KAFKA
  }
}
