package io.bergwatch.signal.freshness.rhythm;

import io.bergwatch.signal.freshness.Expectation;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** When a table usually gets data, as learned from its history. */
public sealed interface Rhythm permits LearnedRhythm, Rhythm.Unknown {

  /** Uses only completed gaps, so the current gap cannot affect its own deadline. */
  static Rhythm learn(Arrivals arrivals, Expectation.Auto rule) {
    return arrivals.first() == null
        ? Unknown.NO_LOADS
        : RhythmLearner.learn(arrivals.timeline(), rule);
  }

  /** When the table is late, if it last got data at that time. Empty when that is not known. */
  Optional<Instant> lateAfter(Instant lastLoad);

  /** The equivalent {@code max-age}; empty if the deadline depends on the time of the week. */
  default Optional<Duration> fixedLimit() {
    return Optional.empty();
  }

  /** {@code about every hour, Monday to Friday 08:00 to 18:00 UTC; late after 1 h 30 min}. */
  String describe();

  /** There is too little history; {@code reason} says what is missing. */
  record Unknown(String reason) implements Rhythm {
    public static final Unknown NO_LOADS = new Unknown("no loads yet");

    @Override
    public Optional<Instant> lateAfter(Instant lastLoad) {
      return Optional.empty();
    }

    @Override
    public String describe() {
      return "not enough history: " + reason;
    }
  }
}
