package io.bergwatch.web.page;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.query.TableState;
import io.bergwatch.signal.eventtime.EventTimeReport;
import io.bergwatch.signal.eventtime.PeriodStatus;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Bars against time, one lane below the other. Positions are percentages.
 *
 * @param limit where the rule's limit is now; null if it is not drawn
 * @param hidden how many lanes were left out
 */
public record LaneChart(
    String description,
    List<Lane> lanes,
    List<Axis.Tick> ticks,
    String now,
    @Nullable String limit,
    int hidden) {
  public record Lane(String label, StateBadge badge, int y, List<Bar> bars) {}

  /** A hollow bar is for what is not known exactly. */
  public record Bar(String x, String width, String tone, boolean hollow, String title) {}

  private static final int TOP = 22;
  private static final int LANE_HEIGHT = 30;
  private static final int MAX_LANES = 24;
  private static final Duration MIN_RANGE = Duration.ofMinutes(1);

  /**
   * A bar up to the newest event of each partition value, the late ones first. Null if there is no
   * time to draw.
   */
  static @Nullable LaneChart ofPartitions(EventTimeReport report, Instant now) {
    List<EventTimeReport.Partition> all =
        report.partitions() == null || report.partitions().isEmpty()
            ? List.of(
                new EventTimeReport.Partition(
                    requireNonNullElse(report.column(), "watermark"),
                    report.latest(),
                    report.bound(),
                    report.verdict(),
                    false))
            : report.partitions();
    List<EventTimeReport.Partition> shown =
        all.stream()
            .sorted(
                comparing((EventTimeReport.Partition each) -> each.verdict() != Verdict.STALE)
                    .thenComparing(each -> each.verdict() != Verdict.UNKNOWN))
            .limit(MAX_LANES)
            .toList();
    Instant limit =
        report.maxAgeSeconds() == null
            ? null
            : now.minusSeconds(report.maxAgeSeconds().longValue());
    List<Instant> times = shown.stream().flatMap(each -> Stream.ofNullable(each.latest())).toList();
    if (times.isEmpty()) {
      return null;
    }
    Axis axis =
        axis(
            Collections.min(List.of(Collections.min(times), requireNonNullElse(limit, now))),
            now,
            4);
    List<Lane> lanes = new ArrayList<>();
    for (EventTimeReport.Partition each : shown) {
      String label = requireNonNullElse(each.value(), "null");
      StateBadge badge = badge(each);
      boolean exact = each.bound() == NewestTime.Bound.EXACT;
      List<Bar> bars =
          each.latest() == null
              ? List.of()
              : List.of(
                  bar(
                      axis,
                      axis.from(),
                      each.latest(),
                      badge.tone(),
                      !exact,
                      label
                          + (exact ? ": newest event " : ": no event after ")
                          + Text.time(each.latest())));
      lanes.add(new Lane(label, badge, TOP + lanes.size() * LANE_HEIGHT, bars));
    }
    String description =
        lanes.stream()
            .map(lane -> lane.label() + ": " + lane.badge().label())
            .collect(joining(", "));
    return new LaneChart(
        description,
        lanes,
        axis.ticks(now),
        axis.x(now),
        limit == null ? null : axis.x(limit),
        all.size() - shown.size());
  }

  /** A cell for each period. Null if the rule looks for no gaps, or none is covered. */
  static @Nullable LaneChart ofPeriods(EventTimeReport report, Instant now) {
    List<PeriodStatus> periods = report.periods();
    if (periods == null || periods.isEmpty()) {
      return null;
    }
    Axis axis = axis(periods.get(0).from(), now, 50);
    List<Bar> bars =
        periods.stream()
            .map(
                period ->
                    bar(
                        axis,
                        period.from(),
                        period.until(),
                        tone(period.state()),
                        period.state() != PeriodStatus.State.COVERED
                            && period.state() != PeriodStatus.State.MISSING,
                        period.label() + ": " + Text.code(period.state())))
            .toList();
    long missing =
        periods.stream().filter(period -> period.state() == PeriodStatus.State.MISSING).count();
    StateBadge badge =
        missing > 0
            ? new StateBadge(missing + " missing", "bad", "gap")
            : periods.stream().anyMatch(period -> period.state() == PeriodStatus.State.UNKNOWN)
                ? StateBadge.badge(TableState.UNKNOWN)
                : new StateBadge("No gap", "good", "good");
    return new LaneChart(
        Text.count(periods.size(), "period") + ": " + badge.label(),
        List.of(new Lane("Periods", badge, TOP, bars)),
        axis.ticks(now),
        axis.x(now),
        null,
        0);
  }

  public int bottom() {
    return TOP + lanes.size() * LANE_HEIGHT;
  }

  /**
   * From a margin before the oldest time, which is that part of the range, to a little after now.
   */
  private static Axis axis(Instant oldest, Instant now, int marginDivisor) {
    Duration range = Collections.max(List.of(Duration.between(oldest, now), MIN_RANGE));
    return new Axis(
        now.minus(range).minus(range.dividedBy(marginDivisor)), now.plus(range.dividedBy(25)));
  }

  private static Bar bar(
      Axis axis, Instant from, Instant until, String tone, boolean hollow, String title) {
    return new Bar(
        axis.x(from),
        Axis.percent(axis.fraction(until) - axis.fraction(from)),
        tone,
        hollow,
        title);
  }

  private static StateBadge badge(EventTimeReport.Partition partition) {
    if (partition.verdict() == null) {
      return new StateBadge(partition.retired() ? "Retired" : "Measured", "plain", "none");
    }
    return switch (partition.verdict()) {
      case FRESH -> StateBadge.badge(TableState.FRESH);
      case STALE -> new StateBadge("Late", "bad", "lag");
      case UNKNOWN -> StateBadge.badge(TableState.UNKNOWN);
    };
  }

  private static String tone(PeriodStatus.State state) {
    return switch (state) {
      case COVERED -> "good";
      case MISSING, ACCEPTED -> "bad";
      case SKIPPED -> "plain";
      case UNKNOWN -> "blind";
    };
  }
}
