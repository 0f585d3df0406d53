package io.bergwatch.source.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.source.storage.LocalStorage;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobIdTest {
  @ParameterizedTest
  @ValueSource(strings = {"spark.app.id", "app-id", "flink.job-id", "trino_query_id"})
  void aCommitCarriesItsWritersJob(String key, @TempDir Path folder) {
    LocalTable table = LocalTable.create(folder);
    table.iceberg().newAppend().appendFile(table.dataFile(1)).set(key, "job-17").commit();

    Observation read =
        TableReader.read(
                Pointer.to(table.metadataLocation()),
                null,
                new LocalStorage(),
                ReadScope.of("main"))
            .orElseThrow();

    assertThat(read.history())
        .filteredOn(Change.Commit.class::isInstance)
        .map(entry -> ((Change.Commit) entry).jobId())
        .containsExactly("job-17");
  }
}
