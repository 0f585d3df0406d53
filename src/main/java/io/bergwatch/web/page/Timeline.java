package io.bergwatch.web.page;

import static io.bergwatch.web.page.Formats.utc;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.query.FreshnessReport;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.support.text.Text;
import io.bergwatch.web.page.HistoryRow.Category;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's history, laid out for drawing. Each kind of commit has its own row, so that compactions
 * are not mistaken for data. Heights are in pixels, and must match the style sheet.
 *
 * @param noHistory the period before the oldest known commit, marked so that it is not mistaken for
 *     a period without commits; null if it is very short
 * @param deadline null when the table has none
 */
public record Timeline(
    Axis axis,
    List<Axis.Tick> ticks,
    List<Row> rows,
    List<Band> bands,
    String now,
    @Nullable NoHistory noHistory,
    @Nullable Deadline deadline,
    int bottom) {

  private static final int TOP = 22;
  private static final int ROW = 30;
  private static final int MIN_BAR = 6;
  private static final int MAX_BAR = 2 * ROW - 8;
  private static final int RECENT_COMMITS = 60;
  private static final int MIN_COMMITS_FOR_OUTLIERS = 8;
  private static final Duration MIN_RANGE = Duration.ofMinutes(1);
  private static final Set<Category> ALWAYS_SHOWN =
      EnumSet.of(Category.DATA, Category.MAINTENANCE, Category.EMPTY);

  /** How far back to show. {@code AUTO} goes back far enough to show the current problems. */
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

  /** The tall row has bars, which rise from its bottom edge. */
  public record Row(StateBadge badge, boolean tall, int bottom, List<Mark> marks) {}

  /** For a bar, {@code y} is its top. */
  public record Mark(String x, int y, String tone, String title) {}

  /** The label is omitted if it does not fit. */
  public record NoHistory(String width, boolean labelled, boolean minor) {}

  /** An incident. */
  public record Band(String x, String width, int y, String tone, boolean open, String title) {}

  /** A deadline outside the chart has only a label, at the nearer edge. */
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
    for (Category category : Category.values()) {
      // A commit dated in the future is put at the end, rather than left out.
      List<HistoryRow> shown =
          history.stream()
              .filter(each -> each.category() == category && !each.at().isBefore(axis.from()))
              .toList();
      if (ALWAYS_SHOWN.contains(category) || !shown.isEmpty()) {
        boolean tall = category == Category.DATA;
        bottom += tall ? 2 * ROW : ROW;
        rows.add(new Row(category.badge(), tall, bottom, marks(shown, axis, tall, bottom)));
      }
    }
    List<Band> bands = bands(incidents, axis, now, bottom);
    Stream<HistoryRow> commits = history.stream().filter(HistoryRow::isCommit);
    double start = commits.mapToDouble(each -> axis.fraction(each.at())).min().orElse(0);
    return new Timeline(
        axis,
        axis.ticks(now),
        rows,
        bands,
        axis.x(now),
        start > 0.03 ? new NoHistory(Axis.percent(start), start > 0.2, start < 0.6) : null,
        due == null ? null : deadline(due, axis, now),
        bands.isEmpty() ? bottom : bottom + ROW);
  }

  public int height() {
    return bottom + TOP;
  }

  /** The text for screen readers. */
  public String description() {
    return rows.stream()
            .map(row -> row.badge().label() + ": " + row.marks().size())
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
    Stream<Instant> incidentStarts =
        incidents.stream()
            .filter(each -> range == Range.ALL || each.resolvedAt() == null)
            .map(IncidentView::since);
    Stream<Instant> lastData =
        Stream.ofNullable(freshness == null ? null : freshness.lastDataChange());
    Instant first =
        Stream.of(shown, incidentStarts, lastData, Stream.of(now.minus(MIN_RANGE)))
            .flatMap(each -> each)
            .min(naturalOrder())
            .orElseThrow();
    return first.minus(Duration.between(first, now).dividedBy(40));
  }

  /** The latest times, without outliers so old that they would compress the rest of the chart. */
  private static Stream<Instant> recent(List<Instant> times, Instant now) {
    List<Instant> last = times.subList(Math.max(0, times.size() - RECENT_COMMITS), times.size());
    if (last.size() < MIN_COMMITS_FOR_OUTLIERS) {
      return last.stream();
    }
    Duration medianAge = Duration.between(last.get(last.size() / 2), now).abs();
    return last.stream().filter(now.minus(medianAge.multipliedBy(4))::isBefore);
  }

  /** Extends to a future deadline, if it is near enough not to compress the past. */
  private static Axis axis(Instant from, @Nullable Instant due, Instant now) {
    Duration past = Duration.between(from, now);
    boolean near = due != null && due.isAfter(now) && due.isBefore(now.plus(past.dividedBy(2)));
    return new Axis(from, (near ? requireNonNull(due) : now).plus(past.dividedBy(50)));
  }

  private static List<Mark> marks(List<HistoryRow> shown, Axis axis, boolean bars, int bottom) {
    long maxSize = shown.stream().mapToLong(Timeline::size).max().orElse(0);
    List<Mark> marks = new ArrayList<>();
    for (HistoryRow each : shown) {
      double fraction = maxSize == 0 ? 0.5 : (double) size(each) / maxSize;
      int y = bars ? bottom - (int) Math.max(MIN_BAR, fraction * MAX_BAR) : bottom - ROW / 2;
      String rows = bars && size(each) > 0 ? ", " + Text.count(size(each), "row") : "";
      String tone = each.breaking() ? "bad" : each.category().badge().tone();
      marks.add(new Mark(axis.x(each.at()), y, tone, utc(each.at()) + ": " + each.text() + rows));
    }
    return marks;
  }

  private static long size(HistoryRow commit) {
    long added = requireNonNullElse(commit.added(), 0L);
    return Math.max(0, Math.max(added, requireNonNullElse(commit.deleted(), 0L)));
  }

  /** Incidents of one kind never overlap, so each kind has one track within the row. */
  private static List<Band> bands(List<IncidentView> incidents, Axis axis, Instant now, int top) {
    List<IncidentView> shown =
        incidents.stream()
            .filter(each -> requireNonNullElse(each.resolvedAt(), now).isAfter(axis.from()))
            .toList();
    List<IncidentKind> tracks =
        shown.stream().map(IncidentView::kind).distinct().sorted(IncidentKinds.ORDER).toList();
    List<Band> bands = new ArrayList<>();
    for (IncidentView incident : shown) {
      StateBadge badge = StateBadge.badge(incident.kind());
      Instant end = requireNonNullElse(incident.resolvedAt(), now);
      double width = Math.max(0.004, axis.fraction(end) - axis.fraction(incident.since()));
      int middle = top + ROW * (tracks.indexOf(incident.kind()) + 1) / (tracks.size() + 1);
      boolean open = incident.resolvedAt() == null;
      String title =
          badge.label() + " from " + utc(incident.since()) + (open ? "" : " to " + utc(end));
      String x = axis.x(incident.since());
      bands.add(new Band(x, Axis.percent(width), middle - 3, badge.tone(), open, title));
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
    double fraction = axis.fraction(due);
    String anchor = fraction < 0.3 ? "start" : fraction > 0.7 ? "end" : "middle";
    return new Deadline(axis.x(due), axis.covers(due), anchor, missed ? "bad" : "plain", label);
  }
}
