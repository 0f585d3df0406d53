package io.bergwatch.cli;

import static java.util.Comparator.naturalOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.catalog.TestRestServer;
import io.bergwatch.source.catalog.metastore.FakeGlue;
import io.bergwatch.source.catalog.metastore.FakeMetastore;
import io.bergwatch.source.catalog.unity.FakeUnity;
import io.bergwatch.source.storage.FakeS3;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands that read the most against every type of catalog, and looks at what arrives.
 */
class ReadOnlyTest {
  private static final Path UNIFORM = Path.of("src/test/resources/tables/uniform/behind-3");

  @TempDir private Path folder;

  @Test
  void nothingButReadsAndTokenRequestsReachACatalogOrAStore() throws Exception {
    FakeS3 objects = new FakeS3();
    Map<Path, String> uniformFiles = contents(UNIFORM);
    uniformFiles.forEach((file, content) -> objects.put("events/" + file, content));
    String metadata =
        "s3://lake/events/"
            + uniformFiles.keySet().stream()
                .filter(file -> file.toString().endsWith(".metadata.json"))
                .max(naturalOrder())
                .orElseThrow();
    FakeGlue glueTables = new FakeGlue();
    glueTables.putIceberg("sales", "events", metadata);
    FakeUnity unityTables = new FakeUnity();
    unityTables.putUniform("events", "s3://lake/events", "");
    Path warehouse = Files.createDirectory(folder.resolve("warehouse"));

    try (FakeServer s3 = new FakeServer(objects);
        FakeServer glue = new FakeServer(glueTables);
        FakeServer unity = new FakeServer(unityTables);
        FakeMetastore hive = new FakeMetastore();
        TestRestServer rest = new TestRestServer(warehouse)) {
      hive.putIceberg("events", metadata);
      TestCatalogs.append(rest.create("sales", "orders"));
      String keys =
          "s3.endpoint: '"
              + s3.uri()
              + "', client.access-key-id: KEY, client.secret-access-key: reader-secret";
      Path configuration =
          Files.writeString(
              folder.resolve("bergwatch.yaml"),
              """
              catalogs:
                rest: {type: rest, uri: "%s", credential: "monitor:reader-secret"}
                jdbc: {type: jdbc, uri: "%s", catalog-name: backend}
                unity: {type: unity, uri: "%s", warehouse: main, token: reader-token, s3.endpoint: "%s"}
                glue: {type: glue, glue.endpoint: "%s", %s}
                hive: {type: hive, uri: "%s", %6$s}
                bucket: {type: directory, warehouse: "s3://lake", %6$s}
                local: {type: directory, warehouse: "%s"}
              """
                  .formatted(
                      rest.uri(),
                      TestCatalogs.sqliteUri(warehouse),
                      unity.uri(),
                      s3.uri(),
                      glue.uri(),
                      keys,
                      hive.uri(),
                      warehouse));
      Map<Path, String> before = contents(warehouse);

      Run check = Run.of("check", "--config", configuration, "--history", "--json");
      Run doctor = Run.of("doctor", "--config", configuration);

      JsonNode tables = Json.MAPPER.readTree(check.out()).path("tables");
      assertThat(tables)
          .as(check.err())
          .hasSize(7)
          .allSatisfy(table -> assertThat(table.path("error").isNull()).as("%s", table).isTrue());
      assertThat(doctor.exitStatus()).as(doctor.out()).isZero();
      assertThat(contents(warehouse)).as("the local tables and SQLite's file").isEqualTo(before);
      assertThat(s3.takeRequests())
          .map(FakeServer.Request::method)
          .contains("GET")
          .isSubsetOf("GET", "HEAD");
      assertThat(glue.takeRequests())
          .map(FakeGlue::operation)
          .containsOnly("GetDatabases", "GetTables", "GetTable");
      assertThat(hive.takeCalls())
          .containsOnly(
              "get_all_databases",
              "get_all_tables",
              "get_table_objects_by_name_req",
              "get_table_req");
      assertThat(rest.takeRequests())
          .filteredOn(request -> !request.startsWith("GET "))
          .containsOnly("POST /v1/oauth/tokens");
      assertThat(unity.takeRequests())
          .filteredOn(request -> !request.method().equals("GET"))
          .extracting(Object::toString, FakeServer.Request::body)
          .containsOnly(
              tuple(
                  "POST /api/2.1/unity-catalog/temporary-table-credentials",
                  "{\"table_id\":\"id-events\",\"operation\":\"READ\"}"));
    }
  }

  private static Map<Path, String> contents(Path root) throws IOException {
    Map<Path, String> contents = new TreeMap<>();
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        contents.put(root.relativize(file), Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return contents;
  }
}
