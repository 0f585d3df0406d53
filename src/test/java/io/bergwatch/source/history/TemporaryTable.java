package io.bergwatch.source.history;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Signals;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A temporary folder for one try of a jqwik property, where JUnit's TempDir does not work. */
record TemporaryTable(Path folder) implements AutoCloseable {
  static TemporaryTable create() throws IOException {
    return new TemporaryTable(Files.createTempDirectory("bergwatch"));
  }

  Optional<Observation> read(CatalogShape shape, LocalTable table, TableFacts cursor) {
    return shape == CatalogShape.FULL_HISTORY
        ? read(cursor)
        : TableReader.read(
            shape.pointer(table.metadataLocation()),
            cursor,
            new LocalStorage(),
            ReadScope.of("main"));
  }

  /** Reads as a poll does, without the cost of a topology for each try. */
  Optional<Observation> read(TableFacts cursor) {
    TableName table = TableName.parse("local.table");
    CatalogSettings settings =
        CatalogSettings.of("local", "directory", Map.of())
            .withLocations(Map.of(table, folder.toString()));
    try (Catalog catalog = new DirectoryCatalog(settings, new LocalStorage(), () -> {})) {
      Lookup.Found found = (Lookup.Found) catalog.locate(List.of(table), Map.of()).get(table);
      return TableReader.read(
          found.pointer(),
          cursor,
          catalog.storage(table),
          Signals.scopeOf(TestConfiguration.DEFAULT_POLICY));
    }
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
