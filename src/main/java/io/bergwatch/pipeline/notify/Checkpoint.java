package io.bergwatch.pipeline.notify;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.bergwatch.support.json.Json;
import java.time.Instant;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A receiver's committed position. Everything before the offset has been delivered or skipped.
 *
 * @param replayPending whether a new receiver still needs the incidents that were open there
 * @param newest the last record that was read, which shows later if the topic has lost its tail
 * @param waiting what the steps from the offset on are waiting for, for the other replicas to show
 */
record Checkpoint(
    long offset, boolean replayPending, @Nullable Mark newest, Delivery.State waiting) {
  /** Offset metadata that the first release reads too, so never change it. */
  private static final String REPLAY_PENDING = "newcomer";

  /** {@code latestAt} is the latest time of any step up to this record. */
  record Mark(long offset, String stepId, Instant latestAt) {
    static Mark after(@Nullable Mark earlier, TransitionQueue.Entry entry) {
      Instant at = entry.transition().at();
      return new Mark(
          entry.offset(),
          entry.transition().id(),
          earlier == null || at.isAfter(earlier.latestAt) ? at : earlier.latestAt);
    }
  }

  private record Metadata(int v, @Nullable Mark newest, Delivery.State waiting) {}

  static Checkpoint forNewReceiver(long offset) {
    return new Checkpoint(offset, true, null, Delivery.State.PENDING);
  }

  static Checkpoint of(OffsetAndMetadata stored) {
    try {
      Metadata metadata = Json.MAPPER.readValue(stored.metadata(), Metadata.class);
      return new Checkpoint(stored.offset(), false, metadata.newest(), metadata.waiting());
    } catch (JsonProcessingException notOfThisRelease) {
      return new Checkpoint(
          stored.offset(), REPLAY_PENDING.equals(stored.metadata()), null, Delivery.State.PENDING);
    }
  }

  OffsetAndMetadata toKafka() {
    return new OffsetAndMetadata(
        offset, replayPending ? REPLAY_PENDING : Json.write(new Metadata(1, newest, waiting)));
  }
}
