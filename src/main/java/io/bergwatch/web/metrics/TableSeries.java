package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.counter;
import static io.bergwatch.web.metrics.Family.gauge;
import static java.util.Objects.requireNonNull;

import io.bergwatch.config.MetricsSettings;
import io.bergwatch.model.Key;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.query.TableState;
import io.bergwatch.signal.Signal;
import io.bergwatch.signal.Signals;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The per-table series, collected table by table for one scrape. */
final class TableSeries {
  private record Row(TableStatus status, boolean up, List<TableState> problems, Instant now) {}

  private record Series(Family family, Function<Row, @Nullable Object> value) {}

  private record Changes(Labels labels, long count) {}

  private static final Family UP =
      gauge("table_up", "1 while the table is being read, 0 while it is unreadable or unobserved.");
  private static final List<Series> SERIES = allSeries();

  private final MetricsSettings settings;
  private final Instant now;
  private final List<Labels> labels = new ArrayList<>();
  private final List<Values> columns = SERIES.stream().map(series -> new Values()).toList();
  private final List<Changes> changes = new ArrayList<>();
  private int filtered;
  private int capped;

  TableSeries(MetricsSettings settings, Instant now) {
    this.settings = settings;
    this.now = now;
  }

  /** The cap keeps the first tables, so a stable order keeps the same ones in every scrape. */
  void add(TableStatus status, TableState state, List<TableState> problems) {
    if (state.equals(TableState.DROPPED)) {
      return;
    }
    if (!settings.covers(status.table())) {
      filtered++;
    } else if (labels.size() == settings.maxTables()) {
      capped++;
    } else {
      boolean up = !state.equals(TableState.UNREADABLE) && !state.equals(TableState.UNOBSERVED);
      keep(new Row(status, up, problems, now), Labels.of(status.table()));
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

  private static List<Series> allSeries() {
    List<Series> all = new ArrayList<>(List.of(new Series(UP, Row::up)));
    Signals.ALL.forEach(signal -> all.addAll(seriesOf(signal, true)));
    Signals.ALL.forEach(signal -> all.addAll(seriesOf(signal, false)));
    Collections.addAll(
        all,
        size("table_snapshots", "Snapshots that the metadata retains.", TableSize::snapshots),
        size(
            "table_oldest_snapshot_timestamp_seconds",
            "When the oldest retained snapshot was made.",
            TableSize::oldestSnapshot),
        size(
            "table_metadata_bytes", "Size of the current metadata file.", TableSize::metadataBytes),
        size("table_records", "Records in the current snapshot's data files.", TableSize::records),
        size("table_data_files", "Data files in the current snapshot.", TableSize::dataFiles),
        size("table_delete_files", "Delete files in the current snapshot.", TableSize::deleteFiles),
        size("table_size_bytes", "Size of the current snapshot's files.", TableSize::fileBytes));
    return List.copyOf(all);
  }

  private static <M> List<Series> seriesOf(Signal<?, M> signal, boolean verdicts) {
    TableState unhealthy = TableState.of(signal.kind());
    Key<M> key = signal.definition().measurement();
    List<Series> series = new ArrayList<>();
    for (var each : signal.definition().gauges()) {
      Function<Row, @Nullable Object> value =
          row -> {
            M measurement =
                row.up() || verdicts ? row.status().measurement(requireNonNull(key)) : null;
            // An outage neither raises nor clears a verdict, so a verdict does not expire in one.
            Instant at = row.up() ? row.now() : Instant.EPOCH;
            return measurement == null
                ? null
                : each.value().of(measurement, row.problems().contains(unhealthy), at);
          };
      if (each.verdict() == verdicts) {
        series.add(new Series(gauge(each.name(), each.help()), value));
      }
    }
    return series;
  }

  private static Series size(
      String name, String help, Function<TableSize, @Nullable Object> value) {
    return new Series(
        gauge(name, help),
        row -> {
          IcebergFacts iceberg = row.up() ? row.status().iceberg() : null;
          return iceberg == null ? null : value.apply(iceberg.footprint());
        });
  }
}
