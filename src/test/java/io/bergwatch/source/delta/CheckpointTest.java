package io.bergwatch.source.delta;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.source.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Checkpoints that Delta's own writers made. */
class CheckpointTest {
  private static final Path TABLES = Path.of("src/test/resources/tables/uniform");

  @TempDir Path log;

  @ParameterizedTest
  @CsvSource({"log-gap, 5", "checkpoint-cleaned, 10", "behind-restore, 3"})
  void aLogWithNoOtherRecordOfItsMetadataIsKnownFromItsCheckpoint(String table, long version)
      throws IOException {
    String name = "%020d.checkpoint.parquet".formatted(version);
    Files.copy(TABLES.resolve(table).resolve("_delta_log").resolve(name), log.resolve(name));
    Files.writeString(
        log.resolve("%020d.json".formatted(version + 1)),
        "{\"commitInfo\": {\"timestamp\": 1772431804120, \"operation\": \"OPTIMIZE\"}}");

    DeltaMetadata found = metadataAt(log, version + 1).orElseThrow();

    DeltaMetadata expected =
        metadataAt(TABLES.resolve(table).resolve("_delta_log"), version).orElseThrow();
    assertThat(found)
        .isEqualTo(
            new DeltaMetadata(version, name, expected.tableId(), true, expected.schemaDigest()));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 3, 2_000})
  void oneThatIsCutShortIsLikeNone(int length) throws IOException {
    String name = "%020d.checkpoint.parquet".formatted(5);
    Files.write(
        log.resolve(name),
        Arrays.copyOf(
            Files.readAllBytes(TABLES.resolve("log-gap/_delta_log").resolve(name)), length));

    assertThat(metadataAt(log, 5)).isEmpty();
  }

  private static Optional<DeltaMetadata> metadataAt(Path log, long version) {
    LogFolder folder = new LogFolder(new LocalStorage(), log.toString(), Map.of());
    folder.listFrom(0);
    return new LogSearch(folder).metadataAt(version);
  }
}
