package io.bergwatch.web.page;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.query.view.FreshnessReport;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.support.text.Text;
import io.bergwatch.web.page.HistoryRow.Lane;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's history, laid out for drawing: one row for each kind of commit, so that a run of
 * compactions cannot pass for data. Heights are pixels, and match those of the style sheet.
 *
 * @param unkept the stretch before the oldest commit that is known, which must not pass for a time
 *     without commits; null when it is only a margin
 * @param deadline null when the table has none
 */
public record Timeline(
    Axis axis,
    List<Axis.Tick> ticks,
    List<Row> rows,
    List<Band> bands,
    String now,
    @Nullable Unkept unkept,
    @Nullable Deadline deadline,
    int bottom) {

  private static final int TOP = 22;
  private static final int ROW = 30;
  private static final int SHORTEST_BAR = 6;
  private static final int TALLEST_BAR = 2 * ROW - 8;
  private static final int COMMITS_AT_FIRST = 60;
  private static final int FEW_COMMITS = 8;
  private static final Duration LEAST = Duration.ofMinutes(1);
  private static final Set<Lane> ALWAYS = EnumSet.of(Lane.DATA, Lane.MAINTENANCE, Lane.EMPTY);

  /** How far back to go. The first is as far as it takes to show what is wrong. */
  public enum Range {
    AUTO("Recent", Duration.ZERO),
    HOUR("1 h", Duration.ofHours(1)),
    DAY("24 h", Duration.ofDays(1)),
    WEEK("7 d", Duration.ofDays(7)),
    ALL("All", Duration.ZERO);

    private final String label;
    private final Duration length;

    Range(String label, Duration length) {
      this.label = label;
      this.length = length;
    }

    public String label() {
      return label;
    }
  }

  /** The tall row has bars, which stand on its bottom. */
  public record Row(StateBadge look, boolean tall, int bottom, List<Mark> marks) {}

  /** For a bar, {@code y} is its top. */
  public record Mark(String x, int y, String tone, String title) {}

  /** Its label is left out where there is no room for it. */
  public record Unkept(String width, boolean labelled, boolean minor) {}

  /** An incident. */
  public record Band(String x, String width, int y, String tone, boolean open, String title) {}

  /** One that lies off the chart is only named, at the nearer edge. */
  public record Deadline(String x, boolean drawn, String anchor, String tone, String label) {}

  static Timeline of(
      List<HistoryRow> history,
      List<IncidentView> incidents,
      @Nullable FreshnessReport freshness,
      Range range,
      Instant now) {
    Instant due = freshness == null ? null : freshness.deadline();
    Axis axis = axis(start(history, incidents, freshness, range, now), due, now);
    List<Row> rows = new ArrayList<>();
    int bottom = TOP;
    for (Lane lane : Lane.values()) {
      // A commit dated in the future is put at the end, rather than left out.
      List<HistoryRow> shown =
          history.stream()
              .filter(each -> each.lane() == lane && !each.at().isBefore(axis.from()))
              .toList();
      if (ALWAYS.contains(lane) || !shown.isEmpty()) {
        boolean tall = lane == Lane.DATA;
        bottom += tall ? 2 * ROW : ROW;
        rows.add(new Row(lane.look(), tall, bottom, marks(shown, axis, tall, bottom)));
      }
    }
    List<Band> bands = bands(incidents, axis, now, bottom);
    double unkept =
        history.stream()
            .filter(HistoryRow::isCommit)
            .mapToDouble(each -> axis.share(each.at()))
            .min()
            .orElse(0);
    return new Timeline(
        axis,
        axis.ticks(now),
        rows,
        bands,
        axis.x(now),
        unkept > 0.03 ? new Unkept(Axis.percent(unkept), unkept > 0.2, unkept < 0.6) : null,
        due == null ? null : deadline(due, axis, now),
        bands.isEmpty() ? bottom : bottom + ROW);
  }

  public int height() {
    return bottom + TOP;
  }

  /** What a reader who cannot see the chart is told. */
  public String description() {
    return rows.stream()
            .map(row -> row.look().label() + ": " + row.marks().size())
            .collect(joining(", ", "Since " + Text.time(axis.from()) + ". ", ", incidents: "))
        + bands.size()
        + (deadline == null ? "." : ". " + Text.sentence(deadline.label()));
  }

  private static Instant start(
      List<HistoryRow> history,
      List<IncidentView> incidents,
      @Nullable FreshnessReport freshness,
      Range range,
      Instant now) {
    if (!range.length.isZero()) {
      return now.minus(range.length);
    }
    List<Instant> times = history.stream().map(HistoryRow::at).sorted().toList();
    Stream<Instant> shown = range == Range.ALL ? times.stream() : recent(times, now);
    Stream<Instant> troubles =
        incidents.stream()
            .filter(each -> range == Range.ALL || each.resolvedAt() == null)
            .map(IncidentView::since);
    Stream<Instant> lastData =
        Stream.ofNullable(freshness == null ? null : freshness.lastDataChange());
    Instant first =
        Stream.of(shown, troubles, lastData, Stream.of(now.minus(LEAST)))
            .flatMap(each -> each)
            .min(naturalOrder())
            .orElseThrow();
    return first.minus(Duration.between(first, now).dividedBy(40));
  }

  /** The last few, less any that are so much older than the rest that they would squeeze them. */
  private static Stream<Instant> recent(List<Instant> times, Instant now) {
    List<Instant> last = times.subList(Math.max(0, times.size() - COMMITS_AT_FIRST), times.size());
    if (last.size() < FEW_COMMITS) {
      return last.stream();
    }
    Duration usualAge = Duration.between(last.get(last.size() / 2), now).abs();
    return last.stream().filter(now.minus(usualAge.multipliedBy(4))::isBefore);
  }

  /** Reaches on to a deadline that is near enough not to squeeze the past. */
  private static Axis axis(Instant from, @Nullable Instant due, Instant now) {
    Duration past = Duration.between(from, now);
    boolean near = due != null && due.isAfter(now) && due.isBefore(now.plus(past.dividedBy(2)));
    return new Axis(from, (near ? requireNonNull(due) : now).plus(past.dividedBy(50)));
  }

  private static List<Mark> marks(List<HistoryRow> shown, Axis axis, boolean bars, int bottom) {
    long most = shown.stream().mapToLong(Timeline::size).max().orElse(0);
    List<Mark> marks = new ArrayList<>();
    for (HistoryRow each : shown) {
      double share = most == 0 ? 0.5 : (double) size(each) / most;
      int y = bars ? bottom - (int) Math.max(SHORTEST_BAR, share * TALLEST_BAR) : bottom - ROW / 2;
      String rows = bars && size(each) > 0 ? ", " + Text.count(size(each), "row") : "";
      String tone = each.breaking() ? "bad" : each.lane().look().tone();
      marks.add(
          new Mark(axis.x(each.at()), y, tone, Formats.utc(each.at()) + ": " + each.text() + rows));
    }
    return marks;
  }

  private static long size(HistoryRow commit) {
    return Math.max(
        0,
        Math.max(requireNonNullElse(commit.added(), 0L), requireNonNullElse(commit.deleted(), 0L)));
  }

  /** Those of one kind never overlap, so each kind has a track of its own within the row. */
  private static List<Band> bands(List<IncidentView> incidents, Axis axis, Instant now, int top) {
    List<IncidentView> shown =
        incidents.stream()
            .filter(each -> requireNonNullElse(each.resolvedAt(), now).isAfter(axis.from()))
            .toList();
    List<IncidentKind> tracks =
        shown.stream().map(IncidentView::kind).distinct().sorted(IncidentKinds.ORDER).toList();
    List<Band> bands = new ArrayList<>();
    for (IncidentView incident : shown) {
      StateBadge look = StateBadge.of(incident.kind());
      Instant end = requireNonNullElse(incident.resolvedAt(), now);
      double width = Math.max(0.004, axis.share(end) - axis.share(incident.since()));
      int middle = top + ROW * (tracks.indexOf(incident.kind()) + 1) / (tracks.size() + 1);
      boolean open = incident.resolvedAt() == null;
      String title =
          look.label()
              + " from "
              + Formats.utc(incident.since())
              + (open ? "" : " to " + Formats.utc(end));
      bands.add(
          new Band(
              axis.x(incident.since()), Axis.percent(width), middle - 3, look.tone(), open, title));
    }
    return bands;
  }

  private static Deadline deadline(Instant due, Axis axis, Instant now) {
    String span = Text.roughSpan(Duration.between(due, now).abs());
    boolean missed = now.isAfter(due);
    String label = missed ? "deadline, " + span + " ago" : "deadline in " + span;
    if (!axis.covers(due)) {
      label = missed ? "← " + label : label + " →";
    }
    double share = axis.share(due);
    String anchor = share < 0.3 ? "start" : "middle";
    return new Deadline(
        axis.x(due),
        axis.covers(due),
        share > 0.7 ? "end" : anchor,
        missed ? "bad" : "plain",
        label);
  }
}
