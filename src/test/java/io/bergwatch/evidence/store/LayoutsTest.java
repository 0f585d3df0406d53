package io.bergwatch.evidence.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Golden;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.table.TableName;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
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
