package io.bergwatch.evidence.report;

import io.bergwatch.support.json.SchemaName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How one table, team or day did.
 *
 * @param name null for all together, and for the tables with no team
 * @param team of a table, at the end of the span
 * @param rules of a table, in the order in which they were in force
 * @param freshShare of the time that was fresh or stale; null if none was
 * @param objective null if there is none, or more than one
 * @param budgetLeft the share of the stale time that the objectives allow, and that was not used.
 *     It can be negative.
 * @param incidents how many of each kind opened
 */
@SchemaName("Report.Figures")
public record Figures(
    @Nullable String name,
    @Nullable String team,
    List<String> rules,
    @Nullable Double freshShare,
    Seconds seconds,
    int deadlinesMissed,
    @Nullable Double objective,
    @Nullable Double budgetLeft,
    Map<String, Integer> incidents,
    Delay timeToAcknowledge,
    Delay timeToResolve) {

  /** The time in each state, summed over the tables. */
  @SchemaName("Report.Seconds")
  public record Seconds(
      long fresh,
      long stale,
      long staleUpstream,
      long maintenance,
      long unreadable,
      long unobserved,
      long unknown,
      long noRule) {
    /** The time under a rule that counts as neither fresh nor stale. */
    public long notJudged() {
      return maintenance + unreadable + unobserved + unknown;
    }
  }

  /** From the opening of each incident that got so far. */
  @SchemaName("Report.Delay")
  public record Delay(int count, @Nullable Double medianSeconds, @Nullable Double maxSeconds) {}

  public int incidentCount() {
    return incidents.values().stream().mapToInt(count -> count).sum();
  }
}
