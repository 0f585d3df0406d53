package io.bergwatch.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;
import org.jboss.logging.Logger;

/**
 * The demo's tables and their writers. Trouble begins once every table has been seen, since what a
 * table went through before that raises no incident.
 */
public final class DemoLake implements AutoCloseable {
  /** A table, by its name within the catalog, and a line on what will happen to it. */
  private record Role(String table, String plot, Story story) {}

  private static final String CATALOG = "demo";
  private static final Duration STEP = Duration.ofSeconds(3);
  private static final int SNAPSHOTS_KEPT = 60;
  private static final List<Role> CAST =
      List.of(
          new Role("sales.orders", "is healthy", SteadyLoads.HEALTHY),
          new Role(
              "web.clicks",
              "loses its pipeline, while compaction goes on committing",
              SteadyLoads.DEAD_PIPELINE),
          new Role(
              "crm.customers",
              "has a column dropped and another renamed; its files are tiny",
              SteadyLoads.BROKEN_SCHEMA),
          new Role(
              "finance.payments",
              "is a UniForm table whose conversion stalls (its Delta log is simulated)",
              new StalledConversion()),
          new Role(
              "finance.ledger",
              "is loaded on weekday mornings, which is learned from its past",
              NightlyLoads.ON_WEEKDAYS),
          new Role(
              "supply.shipments",
              "misses a daily load, which is noticed with no limit configured",
              NightlyLoads.MISSED),
          new Role(
              "supply.inventory",
              "is overwritten by an export that has lost most of its rows",
              SteadyLoads.LOST_ROWS));

  private final Path folder;
  private final Map<Role, LocalTable> tables = new LinkedHashMap<>();
  private final Set<String> unseen = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService writers =
      Executors.newSingleThreadScheduledExecutor(work -> new Thread(work, "demo-writers"));

  /** Nothing is written before {@link #start}. The folder is the lake's alone. */
  public DemoLake(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
    CAST.forEach(role -> unseen.add(nameOf(role)));
  }

  /** The file that watches the lake. */
  public Path configuration() {
    return folder.resolve("bergwatch.yaml");
  }

  /** What happens to each table, a line for each. */
  public static List<String> plots() {
    return CAST.stream().map(role -> "%-22s %s".formatted(nameOf(role), role.plot())).toList();
  }

  /** Writes the lake, or takes up the one that is there, and goes on committing to it. */
  @SuppressWarnings("FutureReturnValueIgnored") // Each step reports its own failures.
  public void start() {
    // The configuration is written last, so a lake without it was cut short.
    boolean resumes = Files.exists(configuration());
    if (!resumes) {
      remove(folder);
    }
    for (Role role : CAST) {
      Path directory = folder.resolve(role.table().replace('.', '/'));
      tables.put(
          role,
          resumes ? LocalTable.open(directory) : role.story().begin(directory, Instant.now()));
    }
    if (!resumes) {
      LocalFiles.publish(
          configuration(), template().replace("WAREHOUSE", Json.write(folder.toString())));
    }
    advance();
    writers.scheduleWithFixedDelay(
        this::advance, STEP.toMillis(), STEP.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Notes that the table with this name is being watched. */
  public void seen(String table) {
    unseen.remove(table);
  }

  void advance() {
    boolean troubled = unseen.isEmpty();
    tables.forEach(
        (role, table) -> {
          try {
            role.story().advance(table, troubled, Instant.now());
            keepSmall(table);
          } catch (RejectedExecutionException e) {
            // Iceberg's own threads end as soon as the JVM begins to shut down.
            writers.shutdown();
          } catch (RuntimeException e) {
            Logger.getLogger(DemoLake.class)
                .warnf("The demo could not write %s: %s", role.table(), e);
          }
        });
  }

  /** So that a demo that is left running does not fill the disk. */
  private static void keepSmall(LocalTable table) {
    if (table.iceberg().history().size() > 2 * SNAPSHOTS_KEPT) {
      table.setProperties(Map.of(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true"));
      table.expire(SNAPSHOTS_KEPT);
    }
  }

  private static String nameOf(Role role) {
    return CATALOG + "." + role.table();
  }

  private static String template() {
    try (InputStream in =
        requireNonNull(DemoLake.class.getResourceAsStream("/demo/bergwatch.yaml"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes a folder with all that is in it, if it is there. */
  public static void remove(Path folder) {
    if (Files.notExists(folder)) {
      return;
    }
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Lets the commit in hand finish. */
  @Override
  public void close() {
    writers.shutdown();
    try {
      writers.awaitTermination(STEP.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
