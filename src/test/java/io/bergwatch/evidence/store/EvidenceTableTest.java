package io.bergwatch.evidence.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.TestRestServer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"directory", "jdbc", "rest"})
class EvidenceTableTest {
  private static final Instant NOON = Instant.parse("2026-03-02T12:00:00Z");
  private static final TableIdentifier COMMITS = TableIdentifier.of("bergwatch", "commits");

  @Parameter String type;
  @TempDir Path folder;
  @AutoClose private TestRestServer server;
  @AutoClose private Closeable client;
  private EvidenceSettings settings;

  @BeforeEach
  void locate() {
    server = type.equals("rest") ? new TestRestServer(folder) : null;
    String uri = server == null ? TestCatalogs.sqliteUri(folder) : server.uri();
    settings =
        new EvidenceSettings(
            true,
            TestCatalogs.settings(type, "uri", uri, "warehouse", folder.toString()),
            List.of("bergwatch"),
            Duration.ofMinutes(5),
            null);
  }

  @Test
  void rowsGoToTheirDaysWithBoundsAndAbsurdTimesDoNotStopThem() {
    TestEvidence.append(
        settings,
        Layouts.COMMITS,
        List.of(
            commit(1, NOON),
            commit(2, NOON.plus(Duration.ofDays(1))),
            commit(3, Instant.ofEpochMilli(Long.MAX_VALUE))),
        NOON);

    assertThat(ids()).containsExactlyInAnyOrder(1L, 2L, 3L);
    assertThat(iceberg().newScan().planFiles()).hasSize(3);
    assertThat(iceberg().newScan().filter(Expressions.equal("snapshot_id", 2)).planFiles())
        .singleElement()
        .satisfies(
            task ->
                assertThat(task.file().location())
                    .contains("committed_at_day=2026-03-03")
                    .endsWith(".parquet"));
  }

  @Test
  void aWriterThatWakesAfterAnotherHasTakenOverAddsNothing() {
    Position next = new Position(Map.of("kafka", Map.of(0, 1L)), NOON);

    boolean added =
        EvidenceTables.use(
            settings,
            tables -> {
              EvidenceTable<FeedEntry> frozen = tables.prepare(Layouts.COMMITS);
              Position before = frozen.position();
              TestEvidence.append(settings, Layouts.COMMITS, List.of(commit(1, NOON)), NOON);
              return frozen.append(List.of(commit(1, NOON)), before, next);
            });

    assertThat(added).isFalse();
    assertThat(ids()).containsExactly(1L);
  }

  @Test
  void thePositionOutlastsAnotherProgramsExpiryOfItsSnapshot() {
    TestEvidence.append(settings, Layouts.COMMITS, List.of(commit(1, NOON)), NOON);
    Table table = iceberg();
    table.newAppend().commit();
    table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

    assertThat(
            EvidenceTables.<Position>use(
                    settings, tables -> tables.prepare(Layouts.COMMITS).position())
                .through())
        .isEqualTo(NOON);
  }

  @Test
  void maintenanceMergesFilesAppliesTheRetentionAndExpiresSnapshots() throws IOException {
    Instant later = Instant.now().plus(Duration.ofDays(3));
    TestEvidence.append(
        settings, Layouts.COMMITS, List.of(commit(1, later.minus(Duration.ofDays(40)))), NOON);
    for (int id = 2; id <= 4; id++) {
      TestEvidence.append(
          settings,
          Layouts.COMMITS,
          List.of(commit(id, later.minus(Duration.ofDays(2)))),
          NOON.plusSeconds(id));
    }

    Position position =
        EvidenceTables.use(
            settings,
            tables -> {
              EvidenceTable<FeedEntry> table = tables.prepare(Layouts.COMMITS);
              table.maintain(Duration.ofDays(30), later);
              return table.position();
            });

    assertThat(ids()).containsExactlyInAnyOrder(2L, 3L, 4L);
    assertThat(position.through()).isEqualTo(NOON.plusSeconds(4));
    assertThat(iceberg().snapshots()).hasSize(1);
    // The files that a snapshot removed go when that snapshot does.
    TestEvidence.append(settings, Layouts.COMMITS, List.of(), later);
    EvidenceTables.use(
        settings,
        tables -> {
          tables.prepare(Layouts.COMMITS).maintain(null, later);
          return true;
        });
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet"))).hasSize(1);
    }
  }

  @Test
  void aColumnIsAddedAndOneOfALaterReleaseIsKept() {
    Layout<FeedEntry> all = Layouts.COMMITS;
    Layout<FeedEntry> earlier =
        new Layout<>(all.name(), all.timeColumn(), all.daily(), all.fields().subList(0, 4));

    TestEvidence.append(settings, earlier, List.of(commit(1, NOON)), NOON);
    TestEvidence.append(settings, all, List.of(commit(2, NOON)), NOON.plusSeconds(1));
    TestEvidence.append(settings, earlier, List.of(commit(3, NOON)), NOON.plusSeconds(2));
    EvidenceTables.use(
        settings,
        tables -> {
          tables.prepare(earlier).maintain(null, Instant.now());
          return true;
        });

    assertThat(TestEvidence.column(settings, all, "engine"))
        .containsExactlyInAnyOrder(null, "spark", null);
  }

  @Test
  void aTableOfThatNameThatIsNotItsOwnIsRefused() {
    if (type.equals("directory")) {
      LocalTable.create(folder.resolve("bergwatch/commits"));
    } else {
      TestCatalogs.create(catalog(), "bergwatch", "commits");
    }

    assertThatThrownBy(
            () -> TestEvidence.append(settings, Layouts.COMMITS, List.of(commit(1, NOON)), NOON))
        .isInstanceOf(EvidenceException.class)
        .hasMessageContaining("bergwatch.commits exists, and bergwatch did not create it");
    assertThat(iceberg().schema().sameSchema(LocalTable.ORDERS)).isTrue();
    assertThat(iceberg().snapshots()).isEmpty();
  }

  private Catalog catalog() {
    if (client == null) {
      client = (Closeable) WritableCatalogs.open(settings.catalog());
    }
    return (Catalog) client;
  }

  private Table iceberg() {
    return catalog().loadTable(COMMITS);
  }

  private List<Object> ids() {
    return TestEvidence.column(settings, Layouts.COMMITS, "snapshot_id");
  }

  private static FeedEntry commit(long id, Instant at) {
    return TestEvidence.commit("lake.sales.orders", id, at);
  }
}
