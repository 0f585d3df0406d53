package io.bergwatch.source.manifest;

import static java.util.Comparator.naturalOrder;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.manifest.Load;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.source.manifest.EventTable.Row;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.support.json.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.util.SnapshotUtil;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random histories, written with Iceberg's API. {@code -Dhistories=N} tries more of them. */
class RandomHistoryTest {
  private static final int STEPS = 35;
  private static final List<String> REGIONS = Arrays.asList("apac", "eu", "us", null);

  @TempDir Path directory;
  private Random random;
  private EventTable table;
  private Instant now = Instant.parse("2026-05-04T00:00:00Z");
  private String column = "ts";
  private boolean perRegion;
  private boolean nearSentinels;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("histories", 16));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theIncrementalAnswerEqualsAReadFromScratchAndNeverContradictsTheRows(int seed) {
    create(seed);
    ManifestScan incremental = null;
    List<String> history = new ArrayList<>();
    for (int step = 0; step < STEPS; step++) {
      now = now.plus(Duration.ofMinutes(1 + random.nextInt(1_200)));
      table.local.at(now);
      history.add(change());
      // A poll may miss commits, and a slow read may be overtaken by them.
      if (random.nextInt(5) == 0) {
        continue;
      }
      boolean overtaken = random.nextInt(5) == 0;
      do {
        incremental = stored(scan(incremental, () -> random.nextInt(3) == 0));
      } while (!incremental.finished() && !overtaken);
      if (incremental.finished()) {
        ManifestScan scratch = scan(null, () -> false);
        assertThat(incremental.facts()).as("after %s", history).isEqualTo(scratch.facts());
        assertThat(incremental.loads()).as("after %s", history).isEqualTo(scratch.loads());
        checkNulls(scratch.loads());
        checkTimes(scratch.facts(), history.toString());
      }
    }
  }

  private void create(int seed) {
    random = new Random(seed);
    perRegion = seed % 2 == 0;
    nearSentinels = seed % 5 == 4;
    table =
        new EventTable(
            directory,
            spec ->
                seed % 4 == 0
                    ? spec.identity("region").day("ts")
                    : perRegion ? spec.identity("region") : spec,
            Map.of(
                "format-version",
                seed % 3 == 0 ? "3" : "2",
                "commit.manifest.min-count-to-merge",
                "5"),
            now);
  }

  private ManifestScan scan(ManifestScan earlier, BooleanSupplier timeIsUp) {
    String rule =
        "event-time: {column: %s, max-age: auto, complete: day, lookback: 8, per: %s}\nnulls: on"
            .formatted(column, perRegion ? "region" : "none");
    return Scans.of(
        table.local.metadataLocation(), Scans.queryOf(rule), earlier, new LocalStorage(), timeIsUp);
  }

  private static ManifestScan stored(ManifestScan scan) {
    return Uncheck.get(() -> Json.MAPPER.readValue(Json.write(scan), ManifestScan.class));
  }

  /** Makes one change, and returns its name. */
  private String change() {
    Table iceberg = table.iceberg();
    int choice = iceberg.currentSnapshot() == null ? 0 : random.nextInt(20);
    switch (choice) {
      case 0, 1, 2, 3, 4, 5 -> {
        table
            .withBounds(random.nextInt(8) > 0)
            .append(choice < 3 ? iceberg.newAppend() : iceberg.newFastAppend(), rows());
        return "append";
      }
      case 6, 7 -> {
        table.delete(someRows());
        return "copy-on-write delete";
      }
      case 8, 9, 10 -> {
        table.deletePositions(someRows(), random.nextBoolean());
        return "position delete";
      }
      case 11, 12 -> {
        table.upsert(
            table.liveRows().stream().filter(someRows()).toList(),
            choice == 11 ? rows() : List.of());
        return "equality delete";
      }
      case 13 -> {
        ReplacePartitions overwrite = iceberg.newReplacePartitions();
        table.write(rows()).forEach(overwrite::addFile);
        overwrite.commit();
        return "overwrite";
      }
      case 14 -> {
        List<Long> ancestors = SnapshotUtil.currentAncestorIds(iceberg);
        iceberg
            .manageSnapshots()
            .rollbackTo(ancestors.get(random.nextInt(Math.min(4, ancestors.size()))))
            .commit();
        return "rollback";
      }
      case 15, 16 -> {
        table.compact(task -> choice == 15 || random.nextBoolean());
        return "compaction";
      }
      case 17 -> {
        iceberg.rewriteManifests().clusterBy(file -> file.recordCount() % 3).commit();
        return "manifest rewrite";
      }
      case 18 -> {
        table.local.expire(1 + random.nextInt(4));
        return "expiry";
      }
      default -> {
        return evolve();
      }
    }
  }

  private String evolve() {
    if (random.nextInt(3) == 0) {
      table.local.updateSchema(schema -> schema.renameColumn(column, column + "x"));
      column += "x";
      return "rename";
    }
    int source = random.nextBoolean() ? EventTable.TIME : EventTable.REGION;
    List<PartitionField> fields = table.iceberg().spec().getFieldsBySourceId(source);
    UpdatePartitionSpec update = table.iceberg().updateSpec();
    if (!fields.isEmpty()) {
      update.removeField(fields.get(0).name());
    } else if (source == EventTable.REGION) {
      update.addField("region");
    } else {
      update.addField(random.nextBoolean() ? Expressions.day(column) : Expressions.hour(column));
    }
    update.commit();
    // A rule that names no partition field has no answer to check.
    perRegion = !table.iceberg().spec().getFieldsBySourceId(EventTable.REGION).isEmpty();
    return "partition spec";
  }

  private List<Row> rows() {
    int hoursBack = random.nextInt(3) == 0 ? random.nextInt(200) : 0;
    return Stream.generate(
            () ->
                table.row(
                    time(hoursBack),
                    REGIONS.get(random.nextInt(REGIONS.size())),
                    random.nextBoolean() ? "e" : null))
        .limit(1 + random.nextInt(6))
        .toList();
  }

  private Instant time(int hoursBack) {
    return switch (random.nextInt(25)) {
      case 0 -> null;
      case 1 ->
          nearSentinels ? now.plus(Duration.ofHours(20 + random.nextInt(60))) : EventTable.SENTINEL;
      case 2, 3, 4 -> now.truncatedTo(ChronoUnit.DAYS);
      default -> now.minus(Duration.ofHours(hoursBack)).minusSeconds(random.nextInt(40_000));
    };
  }

  private Predicate<Row> someRows() {
    String region = REGIONS.get(random.nextInt(REGIONS.size()));
    Instant from = now.minus(Duration.ofHours(random.nextInt(60)));
    int remainder = random.nextInt(3);
    return switch (random.nextInt(3)) {
      case 0 -> row -> Objects.equals(row.region(), region);
      case 1 -> row -> row.time() != null && row.time().isAfter(from);
      default -> row -> row.id() % 3 == remainder;
    };
  }

  private void checkNulls(List<Load> loads) {
    for (Load load : loads) {
      Snapshot snapshot = table.iceberg().snapshot(Long.parseLong(load.snapshotId()));
      List<Row> rows = table.rowsAddedBy(snapshot);
      assertThat(load.rows()).isEqualTo(rows.size());
      assertThat(load.nulls())
          .containsEntry(EventTable.EMAIL, EventTable.nulls(rows, Row::email))
          .containsEntry(EventTable.TIME, EventTable.nulls(rows, Row::time));
    }
  }

  private void checkTimes(ManifestFacts facts, String history) {
    assertThat(facts.timesProblem()).isNull();
    if (nearSentinels) {
      // Whether such a time is real depends on the commit that last wrote its row.
      return;
    }
    EventTimes times = facts.times();
    List<Row> rows =
        table.liveRows().stream()
            .filter(row -> row.time() != null && !row.time().equals(EventTable.SENTINEL))
            .toList();
    checkNewest(times.newest(), rows, history);
    for (EventTimes.Partition partition : times.partitions()) {
      checkNewest(
          partition.newest(),
          rows.stream().filter(row -> Objects.equals(row.region(), partition.value())).toList(),
          history);
    }
    if (times.coverage() != null) {
      Set<Long> days =
          rows.stream()
              .map(row -> ChronoUnit.DAYS.between(Instant.EPOCH, row.time()))
              .collect(Collectors.toSet());
      assertThat(times.coverage().missing()).as(history).noneMatch(days::contains);
    }
  }

  /** A table is stale only by {@code atMost}, and fresh only by {@code atLeast}. */
  private static void checkNewest(NewestTime found, List<Row> rows, String history) {
    Instant newest = rows.stream().map(Row::time).max(naturalOrder()).orElse(null);
    if (newest != null) {
      assertThat(found).as(history).isNotNull();
      assertThat(newest).as(history).isBeforeOrEqualTo(found.atMost());
    }
    if (found != null && found.atLeast() != null) {
      assertThat(newest).as(history).isAfterOrEqualTo(found.atLeast());
    }
    if (found != null && found.bound() == NewestTime.Bound.EXACT) {
      assertThat(newest).as(history).isEqualTo(found.atMost());
    }
  }
}
