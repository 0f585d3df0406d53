package io.bergwatch.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckpointFilesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          replication-offset-checkpoint  | 0;1;bergwatch.status 0 17; | true
          t-0/leader-epoch-checkpoint    | 0;2;0 0;1 40;              | true
          cleaner-offset-checkpoint      | ''                         | true
          app/0_1/.checkpoint            | 0;1;app-changelog 1 -4;    | true
          replication-offset-checkpoint  | 0;2;bergwatch.status 0 17; | false
          app/0_1/.checkpoint            | ___                        | false
          metadata-0/0000-0001.checkpoint | ___                       | true
          """)
  void onlyADamagedCheckpointIsRemoved(
      String name, String content, boolean kept, @TempDir Path folder) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, content.replace(';', '\n').replace('_', '\0'));

    CheckpointFiles.removeDamaged(folder);

    assertThat(Files.exists(file)).isEqualTo(kept);
  }
}
