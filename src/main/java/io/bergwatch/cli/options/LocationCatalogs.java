package io.bergwatch.cli.options;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Stores;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns the locations on a command line into catalogs, in which no two tables share a name. */
final class LocationCatalogs {
  private static final String LOCAL = "local";
  private static final String TYPE = "directory";

  static List<CatalogSettings> of(List<String> given) {
    List<String> tables = new ArrayList<>();
    List<String> lakes = new ArrayList<>();
    try (Stores stores = new Stores(Map.of(), Duration.ofSeconds(20))) {
      for (String location : given.stream().map(LocationCatalogs::resolve).distinct().toList()) {
        (DirectoryCatalog.isTable(stores, location) ? tables : lakes).add(location);
      }
    }
    List<CatalogSettings> catalogs = new ArrayList<>();
    Set<String> taken = new HashSet<>();
    if (!tables.isEmpty()) {
      taken.add(LOCAL);
      catalogs.add(CatalogSettings.of(LOCAL, TYPE, Map.of()).withLocations(name(tables)));
    }
    for (String lake : lakes) {
      String stem = Locations.name(lake).isEmpty() ? "root" : Locations.name(lake);
      String name = stem;
      for (int number = 2; !taken.add(name); number++) {
        name = stem + "-" + number;
      }
      catalogs.add(CatalogSettings.of(name, TYPE, Map.of("warehouse", lake)));
    }
    return catalogs;
  }

  private static String resolve(String given) {
    // Neither message may quote the location, which is where the secret is.
    if (given.matches("[^/]+://[^/@]*:[^@]*@.*") || given.matches("[^/]+://.*\\?.*=.*")) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE,
          "A LOCATION may hold no password or token: give those in the environment, or as properties of a directory catalog in --config.");
    }
    String location = Locations.normalize(given);
    if (!Locations.scheme(location).equals("file")) {
      return location;
    }
    Path path = Path.of(location).toAbsolutePath().normalize();
    if (given.isBlank() || Files.notExists(path)) {
      throw new CommandFailure(
          ExitStatus.UNREADABLE, "There is no file or directory '" + given + "'. Check the path.");
    }
    return path.toString();
  }

  /** Names each table after its folder, with as many parent folders as make the name unique. */
  private static Map<TableName, String> name(List<String> locations) {
    Map<String, Long> tablesByFolder =
        locations.stream().collect(groupingBy(LocationCatalogs::tableFolder, counting()));
    Map<String, List<String>> unnamed = new LinkedHashMap<>();
    for (String location : locations) {
      boolean alone = tablesByFolder.getOrDefault(tableFolder(location), 0L) == 1;
      unnamed.put(location, List.of((alone ? tableFolder(location) : location).split("/", -1)));
    }
    Map<TableName, String> named = new LinkedHashMap<>();
    for (int depth = 1; !unnamed.isEmpty(); depth++) {
      Map<TableName, List<String>> candidates = new LinkedHashMap<>();
      for (Map.Entry<String, List<String>> entry : unnamed.entrySet()) {
        candidates
            .computeIfAbsent(lastParts(entry.getValue(), depth), name -> new ArrayList<>())
            .add(entry.getKey());
      }
      candidates.forEach(
          (name, matching) -> {
            if (matching.size() == 1) {
              named.put(name, matching.get(0));
              unnamed.remove(matching.get(0));
            }
          });
    }
    return named;
  }

  private static String tableFolder(String location) {
    String folder =
        location.matches(".*\\.json(\\.gz|\\.zstd)?") ? Locations.parent(location) : location;
    return Locations.name(folder).equals("metadata") ? Locations.parent(folder) : location;
  }

  private static TableName lastParts(List<String> parts, int depth) {
    int last = parts.size() - 1;
    return new TableName(
        LOCAL, parts.subList(Math.max(0, parts.size() - depth), last), parts.get(last));
  }
}
