package io.bergwatch.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoLakeTest {
  @TempDir Path folder;

  @Test
  void failuresStartAfterEveryTableWasReadAndSurviveARestart() throws IOException {
    DemoLake lake = stopped();
    lake.advance();
    assertThat(table("crm/customers").schema().findField("email")).isNotNull();

    DemoLake.descriptions().forEach(plot -> lake.seen(plot.substring(0, plot.indexOf(" "))));
    lake.advance();
    UUID orders = table("sales/orders").uuid();
    String converted = table("finance/payments").properties().get("delta-version");
    Files.writeString(lake.configuration(), "# edited");
    stopped();

    assertThat(lake.configuration()).hasContent("# edited");
    assertThat(table("sales/orders").uuid()).isEqualTo(orders);
    assertThat(table("crm/customers").schema().findField("email")).isNull();
    assertThat(table("web/clicks").currentSnapshot().operation()).isEqualTo("replace");
    assertThat(table("finance/payments").properties()).containsEntry("delta-version", converted);
  }

  private DemoLake stopped() {
    try (DemoLake lake = new DemoLake(folder.resolve("lake"))) {
      lake.start();
      return lake;
    }
  }

  private Table table(String path) {
    return LocalTable.open(folder.resolve("lake").resolve(path)).iceberg();
  }
}
