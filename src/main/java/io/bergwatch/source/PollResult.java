package io.bergwatch.source;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.source.iceberg.Branch;
import org.jspecify.annotations.Nullable;

/**
 * How one poll of one table ended.
 *
 * @param observation null when the table is as its cursor says, or was not read
 * @param problem why it was not read; or, for one that was, why its Delta log was not
 * @param widespread whether that problem is part of an outage of the catalog
 * @param failures how many times in a row the table has now failed, or been throttled
 * @param branch null unless the scope asks about manifests, and Iceberg metadata was loaded
 * @param manifests what has been read of them and not yet reported
 */
public record PollResult(
    Outcome outcome,
    @Nullable Observation observation,
    @Nullable Problem problem,
    boolean widespread,
    int failures,
    @Nullable Branch branch,
    @Nullable ManifestScan manifests) {
  public PollResult(
      Outcome outcome,
      @Nullable Observation observation,
      @Nullable Problem problem,
      boolean widespread,
      int failures) {
    this(outcome, observation, problem, widespread, failures, null, null);
  }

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

  PollResult withBranch(@Nullable Branch loaded) {
    return new PollResult(outcome, observation, problem, widespread, failures, loaded, manifests);
  }

  public PollResult withManifests(@Nullable ManifestScan scan) {
    return new PollResult(outcome, observation, problem, widespread, failures, branch, scan);
  }

  public boolean isAbsent() {
    return outcome == Outcome.MISSING || outcome == Outcome.OTHER_FORMAT;
  }

  public Event.Polled toEvent(Poll poll) {
    return switch (outcome) {
      case READ -> new Event.Read(poll, observation, widespread, manifests);
      case MISSING, OTHER_FORMAT -> new Event.NotFound(poll);
      case FAILED, THROTTLED -> new Event.ReadFailed(poll, requireNonNull(problem), widespread);
    };
  }
}
