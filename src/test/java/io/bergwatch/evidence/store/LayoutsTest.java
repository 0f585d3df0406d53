package io.bergwatch.evidence.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Golden;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.table.TableName;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LayoutsTest {
  @Test
  void theColumnsArePinned() {
    Golden.assertMatches(
        "evidence-columns.txt",
        Layouts.ALL.stream()
            .flatMap(
                layout ->
                    layout.fields().stream()
                        .map(field -> layout.name() + "." + field.name() + " " + field.type()))
            .collect(joining("\n")));
  }

  @Test
  void theManualHasEveryColumnAndNoTableIsWatched() throws IOException {
    String manual = Files.readString(Path.of("docs/evidence.md"));
    Configuration configuration =
        TestConfiguration.of(
            "{catalogs: {ops: {type: rest}}, evidence: {catalog: ops, namespace: audit.watch}}");

    for (Layout<?> layout : Layouts.ALL) {
      assertThat(layout.fields())
          .allSatisfy(field -> assertThat(manual).contains("`" + field.name() + "`"));
      assertThat(
              configuration
                  .catalogs()
                  .get(0)
                  .covers(TableName.parse("ops.audit.watch." + layout.name())))
          .isFalse();
    }
    assertThat(configuration.catalogs().get(0).covers(TableName.parse("ops.audit.watch.other")))
        .isTrue();
  }

  @Test
  void aCopyOfTheDataDirectoryStandsByItself(@TempDir Path folder) throws IOException {
    EvidenceSettings original = TestEvidence.in(folder.resolve("original"));
    for (int id = 1; id <= 2; id++) {
      TestEvidence.append(
          original,
          Layouts.COMMITS,
          List.of(TestEvidence.commit("lake.t", id, Instant.EPOCH)),
          Instant.ofEpochSecond(id));
    }
    FileUtils.copyDirectory(folder.resolve("original").toFile(), folder.resolve("copy").toFile());
    EvidenceSettings copy = TestEvidence.in(folder.resolve("copy"));

    for (int id = 3; id <= 4; id++) {
      TestEvidence.append(
          copy,
          Layouts.COMMITS,
          List.of(TestEvidence.commit("lake.t", id, Instant.EPOCH)),
          Instant.ofEpochSecond(id));
      EvidenceTables.use(
          copy,
          tables -> {
            tables.prepare(Layouts.COMMITS).maintain(null, Instant.now().plus(Duration.ofDays(3)));
            return true;
          });
    }

    assertThat(TestEvidence.column(original, Layouts.COMMITS, "snapshot_id"))
        .containsExactlyInAnyOrder(1L, 2L);
    FileUtils.deleteDirectory(folder.resolve("original").toFile());
    assertThat(TestEvidence.column(copy, Layouts.COMMITS, "snapshot_id"))
        .containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
  }

  @Test
  void aFileOfSeveralRowGroupsReadsBackWhole(@TempDir Path folder) {
    Random random = new Random(1);
    List<FeedEntry> commits =
        LongStream.range(0, 30_000)
            .mapToObj(
                id ->
                    TestEvidence.commit(
                        "lake.t" + new BigInteger(4_000, random).toString(36), id, Instant.EPOCH))
            .toList();

    TestEvidence.append(TestEvidence.in(folder), Layouts.COMMITS, commits, Instant.EPOCH);

    assertThat(TestEvidence.column(TestEvidence.in(folder), Layouts.COMMITS, "table_name"))
        .isEqualTo(commits.stream().map(commit -> commit.table().toString()).toList());
  }
}
