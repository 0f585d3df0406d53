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
import io.bergwatch.model.status.DatasetLineage;
import io.bergwatch.model.status.Deliveries;
import io.bergwatch.model.status.EndedSessions;
import io.bergwatch.model.status.ExpectedChanges;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.Status;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.lineage.LearnedLineage;
import io.bergwatch.query.lineage.TableMatcher;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The latest status of every table and catalog, in memory. Incomplete until it has caught up. */
public final class ReadModel extends TopicFollower {
  /** Called on the follower's thread for each status of a table; with null when it is removed. */
  @FunctionalInterface
  public interface Listener {
    void changed(TableName table, @Nullable TableStatus status);
  }

  private final Map<String, TableStatus> tables = new ConcurrentHashMap<>();
  private final NavigableMap<String, TableStatus> tablesInOrder = new ConcurrentSkipListMap<>();
  private final Map<String, List<Incident>> incidents = new ConcurrentHashMap<>();
  private final Map<String, CatalogStatus> catalogs = new ConcurrentSkipListMap<>();
  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Map<String, Deliveries> deliveries = new ConcurrentHashMap<>();
  private final TableIds ids = new TableIds();
  private final LearnedLineage learnedLineage = new LearnedLineage();
  private final AtomicLong tablesVersion = new AtomicLong();
  private volatile Snoozes snoozes = Snoozes.NONE;
  private volatile ExpectedChanges expectedChanges = ExpectedChanges.NONE;
  private volatile EndedSessions endedSessions = EndedSessions.NONE;

  public ReadModel(Cluster cluster) {
    super(cluster, Topic.STATUS, EVERYTHING);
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

  public LearnedLineage learnedLineage() {
    return learnedLineage;
  }

  /** Changes when a table comes, goes, moves or is renamed. */
  public long tablesVersion() {
    return tablesVersion.get();
  }

  public Snoozes snoozes() {
    return snoozes;
  }

  public ExpectedChanges expectedChanges() {
    return expectedChanges;
  }

  public EndedSessions endedSessions() {
    return endedSessions;
  }

  /** The tables that have, or had when they were last seen, that {@link TableStatus#tableId}. */
  public Stream<TableStatus> tablesWithId(String tableId) {
    return ids.keysOf(tableId).stream().flatMap(key -> table(key).stream());
  }

  public Collection<Deliveries> deliveries() {
    return Collections.unmodifiableCollection(deliveries.values());
  }

  public Optional<Deliveries> deliveries(String incidentId) {
    return Optional.ofNullable(deliveries.get(Keys.ofDeliveries(incidentId)));
  }

  /** While this holds, nothing may be written that the first release would skip. */
  public boolean hasFirstReleaseReplicaAt(Instant now) {
    return catalogs.values().stream().anyMatch(catalog -> catalog.hasFirstReleaseReplicaAt(now));
  }

  /** The incidents of tables and of catalogs, oldest first. */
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

  @Override
  protected void handle(ConsumerRecord<String, byte[]> record) {
    if (record.key() == null) {
      throw new MalformedRecordException("the record has no key");
    }
    // Interned, because the details reader and the poller keep the same key for each table.
    put(
        record.key().intern(),
        record.value() == null ? null : StoredFormats.STATUS.decode(record.value()));
  }

  /** Applies one record of the status topic. A null status removes the table or catalog. */
  public void put(String key, @Nullable Status status) {
    if (status instanceof TableStatus table) {
      TableStatus before = tables.put(key, table);
      ids.update(key, before, table);
      tablesInOrder.put(key, table);
      if (before == null || !TableMatcher.Known.of(before).equals(TableMatcher.Known.of(table))) {
        tablesVersion.incrementAndGet();
      }
      index(key, table.incidents());
      listeners.forEach(listener -> listener.changed(table.table(), table));
    } else if (status instanceof CatalogStatus catalog) {
      catalogs.put(catalog.catalog(), catalog);
      index(key, catalog.incidents());
    } else if (status instanceof Snoozes latest) {
      snoozes = latest;
    } else if (status instanceof ExpectedChanges latest) {
      expectedChanges = latest;
    } else if (status instanceof EndedSessions latest) {
      endedSessions = latest;
    } else if (status instanceof Deliveries latest) {
      deliveries.put(key, latest);
    } else if (status instanceof DatasetLineage latest) {
      learnedLineage.put(key, latest);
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
    deliveries.remove(key);
    learnedLineage.remove(key);
    TableStatus gone = tables.remove(key);
    ids.update(key, gone, null);
    if (gone != null) {
      tablesVersion.incrementAndGet();
      listeners.forEach(listener -> listener.changed(gone.table(), null));
    }
  }
}
