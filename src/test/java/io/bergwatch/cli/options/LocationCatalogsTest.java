package io.bergwatch.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocationCatalogsTest {
  @TempDir Path folder;

  @Test
  void aFolderOfTablesIsACatalogNamedAfterIt() {
    table("eu/lake/sales/orders");
    table("us/lake/sales/orders");

    assertThat(catalogs("eu/lake/", "us/lake", "eu/../eu/lake"))
        .extracting(CatalogSettings::name)
        .containsExactly("lake", "lake-2");
  }

  @Test
  void singleTablesAreLocalAndNeverShareAName() {
    List.of("eu/orders", "us/orders", "us/a.b", "local/refunds").forEach(this::table);

    List<CatalogSettings> catalogs =
        catalogs("eu/orders", "us/orders/metadata/v2.metadata.json", "us/a.b", "local");

    assertThat(catalogs).extracting(CatalogSettings::name).containsExactly("local", "local-2");
    assertThat(names(catalogs.get(0)))
        .containsExactly("local.`a.b`", "local.eu.orders", "local.us.orders");
  }

  @Test
  void twoVersionsOfOneTableAreToldApartByTheirFiles() {
    table("orders");

    assertThat(
            names(
                catalogs("orders/metadata/v1.metadata.json", "orders/metadata/v2.metadata.json")
                    .get(0)))
        .containsExactly("local.`v1.metadata.json`", "local.`v2.metadata.json`");
  }

  private void table(String path) {
    LocalTable.create(folder.resolve(path)).append(1);
  }

  private List<CatalogSettings> catalogs(String... paths) {
    return LocationCatalogs.of(Stream.of(paths).map(path -> folder + "/" + path).toList());
  }

  private static List<String> names(CatalogSettings catalog) {
    return catalog.locations().keySet().stream().map(TableName::toString).sorted().toList();
  }
}
