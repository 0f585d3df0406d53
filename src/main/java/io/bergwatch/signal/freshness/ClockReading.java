package io.bergwatch.signal.freshness;

import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Warning;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The last change by one of the freshness clocks.
 *
 * @param claimed what the metadata says
 * @param countsFrom the same time, unless that lay in the future when it was first seen; then that
 *     moment, or a writer with a fast clock could keep its table green for days
 */
public record ClockReading(LastChange claimed, Instant countsFrom) {
  private static final Duration TOLERATED_SKEW = Duration.ofSeconds(5);

  static ClockReading of(LastChange claimed, @Nullable ClockReading previous, Instant seenAt) {
    if (previous != null && previous.claimed.at().equals(claimed.at())) {
      return new ClockReading(claimed, previous.countsFrom);
    }
    return new ClockReading(claimed, claimed.at().isAfter(seenAt) ? seenAt : claimed.at());
  }

  /** Never negative. Only a lower bound when the time is an upper one. */
  public Duration age(Instant now) {
    return now.isBefore(countsFrom) ? Duration.ZERO : Duration.between(countsFrom, now);
  }

  Optional<Warning> skew() {
    Duration ahead = Duration.between(countsFrom, claimed.at());
    if (ahead.compareTo(TOLERATED_SKEW) <= 0) {
      return Optional.empty();
    }
    String message =
        "A commit is dated %s, %s after it was seen, so it counts from when it was seen. Check the writer's clock."
            .formatted(Text.time(claimed.at()), Text.span(ahead));
    return Optional.of(new Warning("clock_skew", message));
  }
}
