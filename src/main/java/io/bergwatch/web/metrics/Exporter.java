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
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

/** Answers scrapes with this replica's share of the lake, so that all together show it once. */
public final class Exporter {
  public static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final ReadModel model;
  private final ShardLease lease;
  private final Cluster cluster;

  public Exporter(ReadModel model, ShardLease lease, Cluster cluster) {
    this.model = model;
    this.lease = lease;
    this.cluster = cluster;
  }

  /** Streams one scrape, and leaves the stream open. */
  public void write(OutputStream stream, ProcessMetrics vitals, Instant now) {
    Exposition out = new Exposition(stream);
    boolean caughtUp = model.caughtUp();
    out.single(
        gauge("caught_up", "0 until this replica has read the state of the lake."), caughtUp);
    out.single(
        gauge("configuration_valid", "0 while the configuration file on disk is refused."),
        vitals.configurationValid());
    if (caughtUp) {
      share(out, vitals.settings(), model.viewAt(now));
    }
    ReceiverSeries.write(out, vitals.receivers(), now);
    out.text(vitals.meters());
    out.flush();
  }

  /**
   * The lease is read once. Alert rules take an incident's absence for its end only if its shard is
   * exported, so a rebalance must not fall between the shards and the incidents of one scrape.
   */
  private void share(Exposition out, MetricsSettings settings, StatusView view) {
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
    tables(out, mine(shards, status -> status.table().toString()), settings, view);
  }

  /**
   * The format goes family by family, but each status is visited only once: statuses lie all over
   * the heap, and a pass for each family would spend its time waiting for memory.
   */
  private void tables(
      Exposition out, Predicate<TableStatus> mine, MetricsSettings settings, StatusView view) {
    StateCounts counts = new StateCounts();
    TableSeries series = new TableSeries(settings, view.now());
    for (TableStatus status : model.tables()) {
      if (mine.test(status)) {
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
    return all.stream().filter(mine(shards, key)).toList();
  }

  private <T> Predicate<T> mine(Set<Integer> shards, Function<T, String> key) {
    boolean alone = shards.size() == cluster.shards();
    return each -> alone || shards.contains(cluster.shardOf(key.apply(each)));
  }
}
