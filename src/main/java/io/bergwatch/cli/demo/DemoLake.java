package io.bergwatch.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.Json;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.TableProperties;
import org.jboss.logging.Logger;

/**
 * The demo's tables and their writers. Failures start only after the monitor has read every table,
 * because changes before a table's first read open no incident.
 */
public final class DemoLake implements AutoCloseable {
  private record DemoTable(String name, String description, Scenario scenario) {}

  private static final String CATALOG = "demo";
  private static final Duration COMMIT_INTERVAL = Duration.ofSeconds(3);
  private static final int SNAPSHOTS_KEPT = 60;
  private static final List<DemoTable> TABLES =
      List.of(
          new DemoTable("sales.orders", "is healthy", SteadyLoads.HEALTHY),
          new DemoTable(
              "web.clicks",
              "loses its pipeline, while compaction goes on committing",
              SteadyLoads.DEAD_PIPELINE),
          new DemoTable(
              "crm.customers",
              "has a column dropped and another renamed; its files are tiny",
              SteadyLoads.BROKEN_SCHEMA),
          new DemoTable(
              "finance.payments",
              "is a UniForm table whose conversion stalls (its Delta log is simulated)",
              new StalledConversion()),
          new DemoTable(
              "finance.ledger",
              "is loaded on weekday mornings, which is learned from its past",
              NightlyLoads.ON_WEEKDAYS),
          new DemoTable(
              "supply.shipments",
              "misses a daily load, which is noticed with no limit configured",
              NightlyLoads.MISSED),
          new DemoTable(
              "supply.inventory",
              "is overwritten by an export that has lost most of its rows",
              SteadyLoads.LOST_ROWS),
          new DemoTable(
              "events.views",
              "commits on time, but one of its regions stops",
              RegionalEvents.STOPPED_REGION),
          new DemoTable(
              "events.searches",
              "loses a day in the middle of its history",
              RegionalEvents.MISSING_DAY),
          new DemoTable(
              "events.signups", "gets a column that arrives all null", RegionalEvents.NULL_COLUMN),
          new DemoTable(
              "web.sessions", "is built from web.clicks, and waits on it", SteadyLoads.STARVED),
          new DemoTable(
              "sales.funnel",
              "is built from web.sessions, and waits on web.clicks too",
              SteadyLoads.STARVED));

  private final Path folder;
  private final Map<DemoTable, LocalTable> tables = new LinkedHashMap<>();
  private final Set<String> unseen = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService writers =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "demo-writers"));

  /** Nothing is written before {@link #start}, which may delete the folder's contents. */
  public DemoLake(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
    TABLES.forEach(demo -> unseen.add(fullName(demo)));
  }

  public Path configuration() {
    return folder.resolve("bergwatch.yaml");
  }

  static List<TableName> tableNames() {
    return TABLES.stream().map(demo -> TableName.parse(fullName(demo))).toList();
  }

  /** One line for each table, which says what will happen to it. */
  public static List<String> descriptions() {
    return TABLES.stream()
        .map(demo -> "%-22s %s".formatted(fullName(demo), demo.description()))
        .toList();
  }

  /** Creates the lake, or resumes an existing one, and keeps committing to it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Each step reports its own failures.
  public void start() {
    // The configuration is written last, so a lake without it is incomplete.
    boolean resumes = Files.exists(configuration());
    if (!resumes) {
      remove(folder);
    }
    for (DemoTable demo : TABLES) {
      Path directory = folder.resolve(demo.name().replace('.', '/'));
      tables.put(
          demo,
          Files.exists(directory)
              ? LocalTable.open(directory)
              : demo.scenario().create(directory, Instant.now()));
    }
    if (!resumes) {
      URL resource = requireNonNull(DemoLake.class.getResource("/demo/bergwatch.yaml"));
      String template = Uncheck.get(() -> IOUtils.toString(resource, UTF_8));
      LocalFileIO.writeAtomically(
          configuration(), template.replace("WAREHOUSE", Json.write(folder.toString())));
    }
    advance();
    writers.scheduleWithFixedDelay(
        this::advance,
        COMMIT_INTERVAL.toMillis(),
        COMMIT_INTERVAL.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  /** Records that the monitor has read this table. */
  public void seen(String table) {
    unseen.remove(table);
  }

  void advance() {
    boolean failing = unseen.isEmpty();
    tables.forEach(
        (demo, table) -> {
          try {
            demo.scenario().advance(table, failing, Instant.now());
            expireOldSnapshots(table);
          } catch (RejectedExecutionException e) {
            // Iceberg's own threads end as soon as the JVM begins to shut down.
            writers.shutdown();
          } catch (RuntimeException e) {
            Logger.getLogger(DemoLake.class)
                .warnf("The demo could not write %s: %s", demo.name(), e);
          }
        });
  }

  /** A demo that is left running must not fill the disk. */
  private static void expireOldSnapshots(LocalTable table) {
    if (table.iceberg().history().size() > 2 * SNAPSHOTS_KEPT) {
      table.setProperties(Map.of(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true"));
      table.expire(SNAPSHOTS_KEPT);
    }
  }

  private static String fullName(DemoTable demo) {
    return CATALOG + "." + demo.name();
  }

  /** Deletes a folder recursively, if it exists. */
  public static void remove(Path folder) {
    Uncheck.run(() -> FileUtils.deleteDirectory(folder.toFile()));
  }

  /** Waits for a running commit to finish. */
  @Override
  public void close() {
    writers.shutdown();
    try {
      writers.awaitTermination(COMMIT_INTERVAL.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
