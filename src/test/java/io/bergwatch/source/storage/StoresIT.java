package io.bergwatch.source.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoresIT {
  @Test
  void aLocalTableLoadsNoCloudOrDatabaseClient(@TempDir Path folder) {
    LocalTable.create(folder.resolve("orders")).append(1);

    Product.Result check =
        Product.in(folder).with("JAVA_OPTS", "-verbose:class").run("check", "orders");

    assertThat(check.exitStatus()).as(check.err()).isZero();
    assertThat(
            check
                .out()
                .lines()
                .filter(line -> line.contains(" source: "))
                .map(line -> line.replaceFirst("^(\\[.*?] *)+| source: .*", "")))
        .anyMatch(type -> type.startsWith(Stores.class.getName()))
        .noneMatch(
            type ->
                type.matches(
                    "(software\\.amazon|com\\.azure|org\\.(sqlite|postgresql)|org\\.apache\\.(hc|thrift|hadoop))\\..*"));
  }
}
