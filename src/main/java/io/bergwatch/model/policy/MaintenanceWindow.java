package io.bergwatch.model.policy;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A time in which trouble is expected. */
public sealed interface MaintenanceWindow {

  /** When the window ends, if it is open at that time. */
  Optional<Instant> endIfOpenAt(Instant time);

  @JsonTypeName("once")
  record Once(Instant from, Instant until) implements MaintenanceWindow {
    @Override
    public Optional<Instant> endIfOpenAt(Instant time) {
      return Optional.of(until).filter(end -> !time.isBefore(from) && time.isBefore(end));
    }
  }

  @JsonTypeName("recurring")
  record Recurring(Schedule start, Duration length) implements MaintenanceWindow {
    @Override
    public Optional<Instant> endIfOpenAt(Instant time) {
      return start
          .nextAfter(time.minus(length))
          .filter(opened -> !opened.isAfter(time))
          .map(opened -> opened.plus(length));
    }
  }
}
