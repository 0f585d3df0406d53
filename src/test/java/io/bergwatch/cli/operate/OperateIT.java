package io.bergwatch.cli.operate;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that act on a running service, through the launcher. */
class OperateIT {
  @TempDir Path folder;

  @Test
  void aMigrationIsAnnouncedSnoozedAndAcceptedFromAShell() throws IOException {
    Map<String, LocalTable> tables =
        Stream.of("planned", "held", "broken")
            .collect(
                toMap(
                    name -> name,
                    name -> LocalTable.create(folder.resolve("lake/" + name)).append(1)));
    Files.writeString(
        folder.resolve("bergwatch.yaml"),
        "poll-interval: 200ms\napi: {token: a-token-for-this-test}\ncatalogs: {lake: {type: directory, warehouse: lake}}\nrules: [{match: '**', dropped: {after: 2s}}]");
    try (Product product = Product.in(folder).serve()) {
      product.with("BERGWATCH_URL", product.address());
      product.eventually(() -> assertThat(product.samples("bergwatch_table_up")).hasSize(3));
      assertThat(product.run("snooze", "lake.held", "--until", "1h").err())
          .contains("BERGWATCH_TOKEN");
      product.with("BERGWATCH_TOKEN", "a-token-for-this-test");

      assertThat(product.run("expect", "lake.planned", "--until", "1h").out())
          .contains("lake.planned (1 table)");
      assertThat(product.run("snooze", "lake.held", "lake.typo", "--until", "1h").err())
          .contains("lake.typo matches no table");
      tables
          .values()
          .forEach(table -> table.updateSchema(schema -> schema.deleteColumn("customer")));
      product.eventually(
          () ->
              assertThat(product.json("/api/v1/unaccepted").findValuesAsText("table"))
                  .containsOnly("lake.held", "lake.broken"));

      // In a directory catalog, a table is renamed by moving its folder.
      Files.move(folder.resolve("lake/broken"), folder.resolve("lake/moved"));
      product.eventually(
          () ->
              assertThat(product.json("/api/v1/incidents").findValuesAsText("kind"))
                  .contains("renamed", "schema_drift"));
      assertThat(product.run("acknowledge", "lake.moved").out())
          .startsWith("Acknowledged schema_drift of lake.moved");
      assertThat(product.run("incidents").out())
          .hasLineCount(3)
          .containsPattern("acknowledged +warning +schema_drift +lake.moved");

      assertThat(product.run("accept", "lake.*").out())
          .contains("lake.held: `customer` was dropped", "Accepted 3 changes");
      product.eventually(
          () ->
              assertThat(product.json("/api/v1/tables").findValuesAsText("state"))
                  .hasSize(3)
                  .containsOnly("measured"));
    }
  }
}
