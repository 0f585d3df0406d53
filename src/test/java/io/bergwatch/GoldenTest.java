package io.bergwatch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GoldenTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          txt  | a;c                         | a;b;c;d
          txt  | check --json --table        | check --json --team --table
          txt  | {enum:[a,b]}                | {enum:[a,c,b,d]}
          txt  | {oneOf:[{$ref:Change.Gap}]} | {oneOf:[{$ref:Change.Drop},{$ref:Change.Gap}]}
          json | {"a": [{"b": 1}]}           | {"z": 0, "a": [{"b": 2}, {"b": 1, "c": 2}]}
          """)
  void anUpdateWritesAdditions(String type, String pinned, String actual) throws IOException {
    Path file = pin(type, pinned);

    Golden.update(file, lines(actual));

    assertThat(file).hasContent(lines(actual));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          txt  | a;b;c                  | a;c
          txt  | a;b                    | b;a
          txt  | up 1                   | up 10
          txt  | check --json --table   | check --json --tables
          txt  | {enum:[a,b]}           | {enum:[a,c]}
          txt  | note {type:string}     | note {type:[string,null]}
          txt  | e {$ref:Change.Effect} | e {$ref:Change.Effects}
          json | {"a": 1}               | {"b": 1}
          json | {"a": 1}               | {"a": "1"}
          json | {"a": null}            | {}
          json | {"a": [1, 2]}          | {"a": [1]}
          """)
  void anUpdateRefusesChangesAndRemovals(String type, String pinned, String actual)
      throws IOException {
    Path file = pin(type, pinned);

    assertThatThrownBy(() -> Golden.update(file, lines(actual)))
        .hasMessageContaining("would change or remove");

    assertThat(file).hasContent(lines(pinned));
  }

  private Path pin(String type, String content) throws IOException {
    return Files.writeString(folder.resolve("surface." + type), lines(content));
  }

  private static String lines(String text) {
    return text.replace(';', '\n');
  }
}
