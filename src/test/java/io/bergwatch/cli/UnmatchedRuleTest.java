package io.bergwatch.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnmatchedRuleTest {

  @Test
  void checkWarnsOfAPatternThatMatchesNothingButPasses(@TempDir Path folder) throws IOException {
    LocalTable.create(folder.resolve("lake/sales/orders")).append(1);
    Path file =
        Files.writeString(
            folder.resolve("bergwatch.yaml"), "rules:\n- match: 'lake.**'\n- match: 'lake.*'");

    Run run = Run.of("check", folder.resolve("lake"), "--config", file);

    assertThat(run.exitStatus()).isZero();
    assertThat(run.err().lines())
        .singleElement()
        .asString()
        .contains("bergwatch.yaml:3", "'lake.*' matches no table");
  }
}
