package io.bergwatch.source.catalog.unity;

import static io.bergwatch.source.catalog.TestCatalogs.assertFails;
import static io.bergwatch.source.catalog.TestCatalogs.failure;
import static io.bergwatch.source.catalog.TestCatalogs.locate;
import static io.bergwatch.source.catalog.TestCatalogs.names;
import static io.bergwatch.source.catalog.TestCatalogs.pointer;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.history.DeltaLogJson;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.history.TableReader;
import io.bergwatch.source.storage.FakeS3;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.FakeServer.Answer;
import io.bergwatch.source.storage.LocalStorage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnityCatalogTest {
  private static final String EVENTS = "lake.sales.events";
  private static final Instant CONVERTED = Instant.parse("2026-03-02T06:00:00Z");
  private static final String ICEBERG_FIELDS =
      """
      ,"delta_uniform_iceberg": {"metadata_location": "s3://lake/events/metadata/4.json",
        "converted_delta_version": 4, "converted_delta_timestamp": "2026-03-02T06:00:00Z"}""";

  private final FakeUnity unity = new FakeUnity();
  private final FakeServer server = new FakeServer(unity);
  private final FakeServer s3 = new FakeServer(new FakeS3().put("events/_delta_log/0.json", "{}"));
  private final Catalog catalog =
      Catalogs.open(
          TestCatalogs.settings(
              "unity",
              "uri",
              server.uri() + "/api/2.1/unity-catalog/iceberg-rest",
              "warehouse",
              "main",
              "credential",
              "principal:unity-secret",
              "s3.endpoint",
              s3.uri()),
          () -> {});

  @AfterEach
  void stop() {
    catalog.close();
    server.close();
    s3.close();
  }

  @Test
  void listsOnlyUniformTablesAcrossPages() {
    unity.putUniform("events", "s3://lake/events", "");
    unity.putUniform("visits", "s3://lake/visits", ICEBERG_FIELDS);
    unity.put("plain", "\"data_source_format\": \"DELTA\"");
    unity.put("csv", "\"data_source_format\": \"CSV\"");
    unity.put("view", "\"table_type\": \"VIEW\"");

    assertThat(names(catalog)).containsExactly(EVENTS, "lake.sales.visits");
    assertThat(server.takeRequests()).first().hasToString("POST /oidc/v1/token");
    assertThat(locate(catalog, "lake.sales.csv", null)).isEqualTo(Lookup.OTHER_FORMAT);
  }

  @Test
  void databricksTellsTheConvertedVersionInOneRequest() {
    unity.putUniform("events", "s3://lake/events", ICEBERG_FIELDS);

    Pointer pointer = pointer(catalog, EVENTS);

    assertThat(pointer.metadataLocation()).isEqualTo("s3://lake/events/metadata/4.json");
    assertThat(pointer.tableLocation()).isEqualTo("s3://lake/events");
    assertThat(pointer.delta()).isEqualTo(new Pointer.DeltaHint(4L, CONVERTED, null, Map.of()));
    server.takeRequests();
    assertThat(locate(catalog, EVENTS, pointer.tag())).isEqualTo(Lookup.UNCHANGED);
    assertThat(server.takeRequests())
        .singleElement()
        .hasToString("GET /api/2.1/unity-catalog/tables/main.sales.events");
  }

  @Test
  void theOpenSourceServerReportsCommitsNotYetInStorage() {
    String loaded =
        """
        {"metadata": {"location": "s3://lake/events"}, "latest-table-version": %d, "uniform": {"iceberg":
          {"metadata-location": "s3://lake/events/metadata/4.json", "converted-delta-version": 4,
           "converted-delta-timestamp": 1772431200000}}}""";
    unity.putUniform("events", "s3://lake/events", "");
    unity.putInDeltaApi("events", loaded.formatted(4));
    String tag = pointer(catalog, EVENTS).tag();
    server.takeRequests();
    assertThat(locate(catalog, EVENTS, tag)).isEqualTo(Lookup.UNCHANGED);
    assertThat(server.takeRequests()).hasSize(1);

    unity.putInDeltaApi("events", loaded.formatted(6));
    assertThat(((Lookup.Found) locate(catalog, EVENTS, tag)).pointer().delta())
        .isEqualTo(new Pointer.DeltaHint(4L, CONVERTED, 6L, Map.of()));

    unity.drop("events");
    assertThat(locate(catalog, EVENTS, tag)).isEqualTo(Lookup.MISSING);
  }

  @Test
  void looksInTheFolderWhenNeitherApiHasAPointer(@TempDir Path folder) {
    LocalTable table = LocalTable.create(folder);
    unity.putUniform("events", folder.toString(), "");

    Pointer pointer = pointer(catalog, EVENTS);

    assertThat(pointer.metadataLocation()).isEqualTo(table.metadataLocation());
    server.takeRequests();
    assertThat(locate(catalog, EVENTS, pointer.tag())).isEqualTo(Lookup.UNCHANGED);
    assertThat(server.takeRequests()).hasSize(1);
  }

  @Test
  void readsFilesWithCredentialsVendedForReading() {
    unity.putUniform("events", "s3://lake/events", ICEBERG_FIELDS);

    assertThat(catalog.storage(TableName.parse(EVENTS)).list("s3://lake/events/_delta_log"))
        .hasSize(1);

    assertThat(server.takeRequests())
        .last()
        .returns("{\"table_id\":\"id-events\",\"operation\":\"READ\"}", FakeServer.Request::body);
    assertThat(s3.takeRequests()).map(FakeS3::signer).containsExactly("UNITY");
  }

  @Test
  void namesThePermissionThatVendingNeeds() {
    unity.putUniform("events", "s3://lake/events", ICEBERG_FIELDS);
    server.answerWith(
        request ->
            request.uri().getPath().endsWith("credentials")
                ? FakeUnity.error(403, "PERMISSION_DENIED")
                : unity.answer(request));
    assertFails(
        () -> catalog.storage(TableName.parse(EVENTS)).list("s3://lake/events"),
        Reason.DENIED,
        "EXTERNAL USE SCHEMA");
  }

  @ParameterizedTest
  @CsvSource({
    "403, PERMISSION_DENIED, DENIED",
    "404, CATALOG_DOES_NOT_EXIST, NOT_FOUND",
    "404, ENDPOINT_NOT_FOUND, NOT_FOUND",
    "429, REQUEST_LIMIT_EXCEEDED, THROTTLED"
  })
  void noErrorCountsAsADrop(int status, String code, Reason reason) {
    server.answerWith(
        request ->
            request.method().equals("GET") ? FakeUnity.error(status, code) : unity.answer(request));
    assertThat(failure(catalog, EVENTS).problem().code()).isEqualTo(reason);
  }

  @Test
  void aResponseFromAnotherServiceIsNotATable() {
    server.answerWith(
        request ->
            request.method().equals("GET")
                ? Answer.json(200, "{\"status\":\"ok\"}")
                : unity.answer(request));
    assertFails(catalog::list, Reason.BAD_RESPONSE);
    assertThat(failure(catalog, EVENTS).problem().code()).isEqualTo(Reason.BAD_RESPONSE);
  }

  @Test
  void readsTheStagedCommitThatTheCatalogAcceptedAndNotAnAbandonedOne(@TempDir Path folder)
      throws IOException {
    new DeltaLogJson(folder.resolve("_delta_log")).create();
    Path staged = Files.createDirectory(folder.resolve("_delta_log/_staged_commits"));
    String version = "00000000000000000001.";
    Files.writeString(
        staged.resolve(version + "abandoned.json"), "{\"add\":{\"dataChange\":true}}");
    Files.writeString(
        staged.resolve(version + "accepted.json"), "{\"commitInfo\":{\"operation\":\"OPTIMIZE\"}}");
    unity.putUniform("events", folder.toString(), "");
    unity.putInDeltaApi(
        "events",
        """
        {"metadata": {"location": "%s"}, "latest-table-version": 1,
         "commits": [{"version": 1, "file-name": "%saccepted.json"}]}"""
            .formatted(folder, version));

    Observation read =
        TableReader.read(pointer(catalog, EVENTS), null, new LocalStorage(), ReadScope.of("main"))
            .orElseThrow();

    assertThat(read.history())
        .last()
        .extracting("version", "operation")
        .containsExactly(1L, "OPTIMIZE");
    assertThat(read.facts().deltaLog().activity().lastData().bound())
        .isEqualTo(LastChange.Bound.NONE);
  }
}
