package io.bergwatch.source;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import org.jspecify.annotations.Nullable;

/**
 * How one poll of one table ended.
 *
 * @param observation null when the table is as its cursor says, or was not read
 * @param problem why it was not read; or, for one that was, why its Delta log was not
 * @param widespread whether that problem is part of an outage of the catalog
 * @param failures how many times in a row the table has now failed, or been throttled
 */
public record PollResult(
    Outcome outcome,
    @Nullable Observation observation,
    @Nullable Problem problem,
    boolean widespread,
    int failures) {
  /** Only {@code THROTTLED} says nothing about the table. Its poll is made again. */
  public enum Outcome {
    READ,
    MISSING,
    /** It is not an Iceberg table, and never was while it was watched. */
    OTHER_FORMAT,
    FAILED,
    THROTTLED
  }

  public static final PollResult MISSING = new PollResult(Outcome.MISSING, null, null, false, 0);

  public boolean isAbsent() {
    return outcome == Outcome.MISSING || outcome == Outcome.OTHER_FORMAT;
  }

  public Event.Polled toEvent(Poll poll) {
    return switch (outcome) {
      case READ -> new Event.Read(poll, observation, widespread);
      case MISSING, OTHER_FORMAT -> new Event.NotFound(poll);
      case FAILED, THROTTLED -> new Event.ReadFailed(poll, requireNonNull(problem), widespread);
    };
  }
}
