package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.counter;
import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.config.MetricsSettings;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.Signals;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.query.StatusView;
import io.bergwatch.query.TableState;
import io.bergwatch.signal.freshness.ClockReading;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.signal.uniform.UniformLag;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The series that each table has of its own, gathered table by table for one scrape. */
final class TableSeries {
  private record Row(
      TableStatus status,
      StatusView view,
      boolean up,
      @Nullable Freshness freshness,
      @Nullable UniformLag uniform,
      @Nullable TableSize footprint) {

    static Row of(TableStatus status, TableState condition, StatusView view) {
      Signals signals = status.signals();
      IcebergFacts iceberg = status.facts() == null ? null : status.facts().iceberg();
      return new Row(
          status,
          view,
          condition != TableState.UNREADABLE && condition != TableState.UNOBSERVED,
          signals == null ? null : signals.freshness(),
          signals == null ? null : signals.uniform(),
          iceberg == null ? null : iceberg.footprint());
    }
  }

  private record Series(Family family, Function<Row, @Nullable Object> value) {}

  private record Changes(Labels labels, long count) {}

  private static final List<Series> SERIES =
      List.of(
          verdict(
              "table_up",
              "1 while the table is being read, 0 while it is unreadable or unobserved.",
              Row::up),
          verdict(
              "table_stale",
              "The last verdict of the table's freshness rule: 1 is stale.",
              TableSeries::stale),
          verdict(
              "schema_drift_breaking",
              "1 while a breaking schema change is neither undone nor accepted.",
              TableSeries::drifted),
          verdict(
              "uniform_lag_exceeded",
              "1 while UniForm conversion is so far behind that an incident is open.",
              TableSeries::lagExceeded),
          measure(
              "freshness_lag_seconds",
              "Time since rows last changed.",
              Row::freshness,
              TableSeries::lag),
          measure(
              "last_data_change_timestamp_seconds",
              "When rows last changed.",
              Row::freshness,
              (freshness, now) -> exactTime(freshness.data())),
          measure(
              "last_commit_timestamp_seconds",
              "When the last commit other than maintenance was made.",
              Row::freshness,
              (freshness, now) -> exactTime(freshness.commit())),
          measure(
              "freshness_deadline_timestamp_seconds",
              "When the table becomes, or became, stale.",
              Row::freshness,
              (freshness, now) ->
                  freshness.verdict() == Verdict.UNKNOWN ? null : freshness.deadline()),
          measure(
              "uniform_lag_versions",
              "Delta versions that are not converted to Iceberg.",
              Row::uniform,
              (lag, now) -> lag.versions()),
          measure(
              "uniform_lag_seconds",
              "Age of the oldest Delta commit that is not converted.",
              Row::uniform,
              (lag, now) -> lag.age(now).orElse(null)),
          upkeep("table_snapshots", "Snapshots that the metadata retains.", TableSize::snapshots),
          upkeep(
              "table_oldest_snapshot_timestamp_seconds",
              "When the oldest retained snapshot was made.",
              TableSize::oldestSnapshot),
          upkeep(
              "table_metadata_bytes",
              "Size of the current metadata file.",
              TableSize::metadataBytes),
          upkeep(
              "table_records", "Records in the current snapshot's data files.", TableSize::records),
          upkeep("table_data_files", "Data files in the current snapshot.", TableSize::dataFiles),
          upkeep(
              "table_delete_files",
              "Delete files in the current snapshot.",
              TableSize::deleteFiles),
          upkeep(
              "table_size_bytes", "Size of the current snapshot's files.", TableSize::fileBytes));

  private final MetricsSettings settings;
  private final StatusView view;
  private final List<Labels> labels = new ArrayList<>();
  private final List<Values> columns = SERIES.stream().map(series -> new Values()).toList();
  private final List<Changes> changes = new ArrayList<>();
  private int filtered;
  private int capped;

  TableSeries(MetricsSettings settings, StatusView view) {
    this.settings = settings;
    this.view = view;
  }

  /** The cap keeps the first that come, so a steady order keeps the same ones at every scrape. */
  void add(TableStatus status, TableState condition) {
    if (condition == TableState.DROPPED) {
      return;
    }
    if (!settings.covers(status.table())) {
      filtered++;
    } else if (labels.size() == settings.maxTables()) {
      capped++;
    } else {
      keep(Row.of(status, condition, view), Labels.of(status.table()));
    }
  }

  private void keep(Row row, Labels table) {
    labels.add(table);
    for (int i = 0; i < SERIES.size(); i++) {
      columns.get(i).add(SERIES.get(i).value().apply(row));
    }
    row.status()
        .schemaChanges()
        .forEach((kind, count) -> changes.add(new Changes(table.and("kind", kind), count)));
  }

  void write(Exposition out) {
    out.family(
        gauge("tables_omitted", "Tables that have no series of their own."),
        List.of(Map.entry("filter", filtered), Map.entry("cap", capped)),
        omitted -> Labels.of("reason", omitted.getKey()),
        Map.Entry::getValue);
    for (int i = 0; i < SERIES.size(); i++) {
      out.family(SERIES.get(i).family(), labels, columns.get(i));
    }
    out.family(
        counter("schema_changes", "Schema changes since the table was first seen."),
        changes,
        Changes::labels,
        Changes::count);
  }

  /** An outage neither raises nor clears a verdict, so it outlasts the last good read. */
  private static Series verdict(String name, String help, Function<Row, @Nullable Object> value) {
    return new Series(gauge(name, help), value);
  }

  /** Known only while the table is being read. */
  private static <T> Series measure(
      String name,
      String help,
      Function<Row, @Nullable T> subject,
      BiFunction<T, Instant, @Nullable Object> value) {
    return new Series(
        gauge(name, help),
        row -> {
          T known = row.up() ? subject.apply(row) : null;
          return known == null ? null : value.apply(known, row.view().now());
        });
  }

  private static Series upkeep(
      String name, String help, Function<TableSize, @Nullable Object> value) {
    return measure(name, help, Row::footprint, (footprint, now) -> value.apply(footprint));
  }

  private static @Nullable Boolean stale(Row row) {
    if (row.freshness() == null) {
      return null;
    }
    Verdict verdict = row.up() ? row.view().verdict(row.status()) : row.freshness().verdict();
    return (verdict == null || verdict == Verdict.UNKNOWN) ? null : verdict == Verdict.STALE;
  }

  private static @Nullable Boolean drifted(Row row) {
    Signals signals = row.status().signals();
    return signals == null ? null : signals.breakingChanges() > 0;
  }

  private static @Nullable Boolean lagExceeded(Row row) {
    if (row.uniform() == null) {
      return null;
    }
    boolean open = row.status().incidents().has(IncidentKind.UNIFORM_LAG);
    return (open || row.uniform().versions() != null) ? open : null;
  }

  /** A lower bound would look healthy, so it is shown only once it has proved the table stale. */
  private static @Nullable Duration lag(Freshness freshness, Instant now) {
    boolean lowerBound = freshness.data().claimed().bound() == LastChange.Bound.AT_MOST;
    return (lowerBound && freshness.verdict() != Verdict.STALE) ? null : freshness.data().age(now);
  }

  private static @Nullable Instant exactTime(ClockReading tick) {
    return tick.claimed().bound() == LastChange.Bound.EXACT ? tick.countsFrom() : null;
  }
}
