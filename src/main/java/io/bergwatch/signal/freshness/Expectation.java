package io.bergwatch.signal.freshness;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.policy.Schedule;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How often a table should change. */
public sealed interface Expectation {

  /** No longer than this between changes. */
  @JsonTypeName("max_age")
  record MaxAge(Duration age) implements Expectation {}

  /** A change in the span {@code within} before each time of the schedule. */
  @JsonTypeName("due")
  record Due(Schedule schedule, Duration within) implements Expectation {

    /** The first time of the schedule that a change at that moment is too early for. */
    public Optional<Instant> firstMissedBy(Instant change) {
      // Days count on the calendar, or one load would serve two mornings when a day has 23 hours.
      long days = within.toDays();
      return schedule.nextAfter(
          change.atZone(schedule.zone()).plusDays(days).plus(within.minusDays(days)).toInstant());
    }
  }

  /**
   * As often as its own past suggests.
   *
   * @param zone by whose clocks the writers are scheduled, when that is known
   * @param skip local dates on which no load is due, in order
   * @param fallback the longest time between changes for as long as there is too little history
   */
  @JsonTypeName("auto")
  record Auto(@Nullable ZoneId zone, List<LocalDate> skip, @Nullable Duration fallback)
      implements Expectation {
    public static final Auto DEFAULT = new Auto(null, List.of(), null);
  }
}
