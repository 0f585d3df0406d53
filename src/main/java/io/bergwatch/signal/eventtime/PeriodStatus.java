package io.bergwatch.signal.eventtime;

import io.bergwatch.model.manifest.CalendarPeriod;
import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One period of a rule with {@code complete}. */
@SchemaName("PeriodStatus")
public record PeriodStatus(String label, Instant from, Instant until, State state) {
  @SchemaName("PeriodStatus.State")
  public enum State {
    /** The range of some file touches it. */
    COVERED,
    MISSING,
    /** It is missing, and that was accepted. */
    ACCEPTED,
    /** It has no data, and the rule expects none on that day. */
    SKIPPED,
    /** Only a file without usable bounds could hold its rows. */
    UNKNOWN
  }

  /** Oldest first; empty if nothing is covered. */
  static List<PeriodStatus> of(
      EventTimes.@Nullable Coverage coverage, EventTimeRule rule, Collection<String> accepted) {
    CalendarPeriod length = rule.period();
    if (coverage == null || length == null) {
      return List.of();
    }
    ZoneId zone = rule.days().zone();
    Set<Long> missing = Set.copyOf(coverage.missing());
    Set<Long> unproven = Set.copyOf(coverage.unproven());
    List<PeriodStatus> periods = new ArrayList<>();
    for (long number = coverage.first(); number <= coverage.last(); number++) {
      ZonedDateTime from = length.startOf(number, zone);
      Instant until = length.startOf(number + 1, zone).toInstant();
      String label = length.label(number, zone);
      State state;
      if (!missing.contains(number) && !unproven.contains(number)) {
        state = State.COVERED;
      } else if (!isExpected(from, until, rule.days())) {
        state = State.SKIPPED;
      } else if (unproven.contains(number)) {
        state = State.UNKNOWN;
      } else {
        state = accepted.contains(label) ? State.ACCEPTED : State.MISSING;
      }
      periods.add(new PeriodStatus(label, from.toInstant(), until, state));
    }
    return periods;
  }

  private static boolean isExpected(ZonedDateTime from, Instant until, Schedule days) {
    Instant dayBefore = from.toLocalDate().atStartOfDay(from.getZone()).toInstant().minusSeconds(1);
    return days.nextAfter(dayBefore).filter(until::isAfter).isPresent();
  }
}
