package io.bergwatch.web.metrics;

import static io.bergwatch.web.metrics.Family.gauge;

import io.bergwatch.config.MetricsSettings;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.ShardLease;
import io.bergwatch.model.event.Keys;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.StatusView;
import io.bergwatch.query.TableState;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Exports only this replica's shards, so that each table appears once across all replicas. */
public record Exporter(ReadModel model, ShardLease lease, Cluster cluster) {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  /** Streams one scrape, and leaves the stream open. */
  public void write(OutputStream stream, ProcessMetrics process, Instant now) {
    Exposition out = new Exposition(stream);
    boolean caughtUp = model.caughtUp();
    out.single(
        gauge("caught_up", "0 until this replica has read the state of the lake."), caughtUp);
    out.single(
        gauge("configuration_valid", "0 while the configuration file on disk is refused."),
        process.configurationValid());
    if (caughtUp) {
      writeOwned(out, process.settings(), model.viewAt(now));
    }
    ReceiverSeries.write(out, process.receivers(), now);
    if (process.evidence() != null) {
      EvidenceSeries.write(
          out,
          process.evidence(),
          process.settings(),
          name -> lease.owns(name) ? model.table(name) : Optional.empty());
    }
    out.text(process.meters());
    out.flush();
  }

  /**
   * Reads the lease once. Alert rules treat a missing incident as resolved only if its shard is
   * exported, so the shards and incidents of one scrape must agree even during a rebalance.
   */
  private void writeOwned(Exposition out, MetricsSettings settings, StatusView view) {
    Set<Integer> shards = new TreeSet<>(lease.shards());
    out.single(gauge("shards", "Shards that the tables are divided into."), cluster.shards());
    out.family(
        gauge("shard_owned", "1 for each shard that this replica polls and exports."),
        shards,
        shard -> Labels.of("shard", shard.toString()),
        shard -> 1);

    IncidentSeries.write(out, owned(model.openIncidents(), Keys::of, shards), view.now());
    CatalogSeries.write(
        out, owned(model.catalogs(), each -> Keys.ofCatalog(each.catalog()), shards), view.now());
    writeTables(out, isOwned(shards, status -> status.table().toString()), settings, view);
  }

  /**
   * Visits each status once, although the format is grouped by family. Statuses are scattered over
   * the heap, so one pass per family would be slow from cache misses.
   */
  private void writeTables(
      Exposition out, Predicate<TableStatus> isOwned, MetricsSettings settings, StatusView view) {
    StateCounts counts = new StateCounts();
    TableSeries series = new TableSeries(settings, view.now());
    for (TableStatus status : model.tables()) {
      if (isOwned.test(status)) {
        TableState state = view.state(status);
        List<TableState> problems = StatusView.problems(status);
        counts.add(status.table(), state, problems);
        series.add(status, state, problems);
      }
    }
    counts.write(out);
    series.write(out);
  }

  private <T> List<T> owned(Collection<T> all, Function<T, String> key, Set<Integer> shards) {
    return all.stream().filter(isOwned(shards, key)).toList();
  }

  private <T> Predicate<T> isOwned(Set<Integer> shards, Function<T, String> key) {
    boolean ownsAll = shards.size() == cluster.shards();
    return each -> ownsAll || shards.contains(cluster.shardOf(key.apply(each)));
  }
}
