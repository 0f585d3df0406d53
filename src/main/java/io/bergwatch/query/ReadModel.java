package io.bergwatch.query;

import static java.util.Comparator.comparing;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.MalformedRecordException;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.kafka.TopicFollower;
import io.bergwatch.model.event.Keys;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The latest status of every table and catalog, in memory. It follows the status topic. */
public final class ReadModel implements AutoCloseable {
  /** Hears, on the follower's thread, of each status written for a table; null when it is gone. */
  @FunctionalInterface
  public interface Listener {
    void changed(TableName table, @Nullable TableStatus status);
  }

  private final Cluster cluster;
  private final TopicFollower follower;
  private final Map<String, TableStatus> tables = new ConcurrentHashMap<>();
  private final NavigableMap<String, TableStatus> tablesInOrder = new ConcurrentSkipListMap<>();
  private final Map<String, List<Incident>> incidents = new ConcurrentHashMap<>();
  private final Map<String, CatalogStatus> catalogs = new ConcurrentSkipListMap<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private volatile Snoozes snoozes = Snoozes.NONE;

  /** An empty model. Nothing connects before {@link #start}. */
  public ReadModel(Cluster cluster) {
    this.cluster = cluster;
    this.follower = new TopicFollower(cluster, Topic.STATUS, TopicFollower.EVERYTHING, this::take);
  }

  public void start() {
    follower.start();
  }

  public boolean live() {
    return follower.live();
  }

  /** Until this holds, the model may lack tables, or show them as they were long ago. */
  public boolean caughtUp() {
    return follower.caughtUp().isDone();
  }

  /** Completes when {@link #caughtUp} first holds. Whoever fills a model by hand completes it. */
  public CompletableFuture<Void> whenCaughtUp() {
    return follower.caughtUp();
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** Every table, in the order of their names as text. A live view, so nothing is copied. */
  public Collection<TableStatus> tables() {
    return Collections.unmodifiableCollection(tablesInOrder.values());
  }

  /** Like {@link #tables}, with each name as text, which is costly to build for all of them. */
  public void forEachTable(BiConsumer<String, TableStatus> visitor) {
    tablesInOrder.forEach(visitor);
  }

  public Stream<TableStatus> tablesOf(String catalog) {
    return tables.values().stream().filter(status -> status.table().catalog().equals(catalog));
  }

  public Optional<TableStatus> table(TableName table) {
    return table(table.toString());
  }

  /** The table with that record key, which is its name as text. */
  public Optional<TableStatus> table(String key) {
    return Optional.ofNullable(tables.get(key));
  }

  /** Every catalog, by name. */
  public Collection<CatalogStatus> catalogs() {
    return Collections.unmodifiableCollection(catalogs.values());
  }

  public Optional<CatalogStatus> catalog(String name) {
    return Optional.ofNullable(catalogs.get(name));
  }

  public Snoozes snoozes() {
    return snoozes;
  }

  /** Those of tables and of catalogs, oldest first. */
  public List<Incident> openIncidents() {
    return incidents.values().stream()
        .flatMap(List::stream)
        .sorted(comparing(Incident::openedAt).thenComparing(Incident::id))
        .toList();
  }

  public int openIncidentCount() {
    return incidents.values().stream().mapToInt(List::size).sum();
  }

  public StatusView viewAt(Instant now) {
    return new StatusView(Map.copyOf(catalogs), cluster.shards(), cluster::shardOf, now);
  }

  private void take(ConsumerRecord<String, byte[]> record) {
    if (record.key() == null) {
      throw new MalformedRecordException("the record has no key");
    }
    put(record.key(), record.value() == null ? null : StoredFormats.STATUS.decode(record.value()));
  }

  /** Takes in one record of the status topic; a null status removes what its key stood for. */
  public void put(String key, @Nullable Status status) {
    if (status instanceof TableStatus table) {
      tables.put(key, table);
      tablesInOrder.put(key, table);
      index(key, table.incidents());
      listeners.forEach(listener -> listener.changed(table.table(), table));
    } else if (status instanceof CatalogStatus catalog) {
      catalogs.put(catalog.catalog(), catalog);
      index(key, catalog.incidents());
    } else if (status instanceof Snoozes latest) {
      snoozes = latest;
    } else {
      remove(key);
    }
  }

  private void index(String key, OpenIncidents open) {
    if (open.open().isEmpty()) {
      incidents.remove(key);
    } else {
      incidents.put(key, open.open());
    }
  }

  private void remove(String key) {
    incidents.remove(key);
    catalogs.keySet().removeIf(catalog -> Keys.ofCatalog(catalog).equals(key));
    tablesInOrder.remove(key);
    TableStatus gone = tables.remove(key);
    if (gone != null) {
      listeners.forEach(listener -> listener.changed(gone.table(), null));
    }
  }

  @Override
  public void close() {
    follower.close();
  }
}
