package io.bergwatch.source.catalog.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.TestCatalogs;
import io.bergwatch.source.history.CountingStorage;
import io.bergwatch.source.history.DeltaLogJson;
import io.bergwatch.source.history.MetadataJson;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.Locations;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DirectoryCatalogTest {
  private static final TableName ORDERS = TableName.parse("lake.orders");

  @TempDir Path lake;
  private final CountingStorage storage = new CountingStorage();
  private Catalog catalog;
  private MetadataJson json;

  @BeforeEach
  void openCatalog() {
    catalog =
        new DirectoryCatalog(
            settings(lake.toString()),
            storage,
            () -> Assertions.fail("The local disk has no rate limit"));
    json = new MetadataJson(lake.resolve("orders"));
  }

  private static CatalogSettings settings(String warehouse) {
    return CatalogSettings.of("lake", "directory", Map.of("warehouse", warehouse));
  }

  private Lookup lookUp(Map<TableName, String> tags) {
    return catalog.locate(List.of(ORDERS), tags).get(ORDERS);
  }

  private Pointer pointer() {
    return ((Lookup.Found) lookUp(Map.of())).pointer();
  }

  private String current() {
    return Locations.name(pointer().metadataLocation());
  }

  private Path file(String name) {
    return lake.resolve("orders/metadata").resolve(name);
  }

  private Reason failure() {
    return ((Lookup.Failed) lookUp(Map.of())).cause().problem().code();
  }

  @Test
  void foldersAreNamespacesAndTablesAreNotEntered() throws IOException {
    for (String table :
        List.of("orders", "a.b/deep/er/items", "orders/data/inner", ".trash/old", "metadata")) {
      new MetadataJson(lake.resolve(table)).write("v1.metadata.json");
    }
    new DeltaLogJson(lake.resolve("events/_delta_log")).create();
    Files.createDirectories(lake.resolve("notes/metadata"));
    Files.createSymbolicLink(lake.resolve("notes/circle"), lake);

    assertThat(catalog.list().tables())
        .extracting(TableName::toString)
        .containsExactly("lake.`a.b`.deep.er.items", "lake.events", "lake.metadata", "lake.orders");
    storage.takeRequests();
    catalog.list();
    assertThat(storage.takeRequests())
        .as("a known table is not listed again")
        .doesNotContain("list orders");
  }

  @Test
  void aFolderThatCannotBeListedMakesTheListingIncomplete() throws IOException {
    json.write("v1.metadata.json");
    Files.createDirectory(lake.resolve("locked"));
    storage.fail("locked", Reason.DENIED);
    Catalog.Listing listing = catalog.list();
    assertThat(listing.tables()).containsExactly(ORDERS);
    assertThat(listing.incomplete().code()).isEqualTo(Reason.DENIED);
  }

  @Test
  void aWarehouseMayBeOneTable() throws IOException {
    catalog =
        new DirectoryCatalog(
            settings(json.write("v1.metadata.json").toString()), storage, () -> {});
    assertThat(current()).isEqualTo("v1.metadata.json");
    assertThat(catalog.list().tables()).containsExactly(ORDERS);
  }

  @Test
  void aTableIsMissingOnlyIfItsWarehouseExists() throws IOException {
    assertThat(catalog.list().tables()).isEmpty();
    assertThat(failure()).as("as an unmounted volume looks").isEqualTo(Reason.UNREACHABLE);
    Path other = Files.createDirectory(lake.resolve("other"));
    assertThat(lookUp(Map.of())).isEqualTo(Lookup.MISSING);

    catalog = new DirectoryCatalog(settings(other + "/gone"), storage, () -> {});
    assertThat(failure()).isEqualTo(Reason.UNREACHABLE);
    assertThatThrownBy(catalog::list)
        .isInstanceOf(ReadException.class)
        .hasMessageContaining("is missing or empty");
  }

  @Test
  void eachRequestToARemoteStorePassesTheGate() {
    AtomicInteger passes = new AtomicInteger();
    catalog = new DirectoryCatalog(settings("s3://bucket/lake"), storage, passes::incrementAndGet);
    lookUp(Map.of());
    assertThat(passes).hasPositiveValue().hasValue(storage.takeRequests().size());
  }

  @Test
  void theTagFollowsTheMetadataFilesAlone() throws IOException {
    json.write("v1.metadata.json");
    Map<TableName, String> tags = Map.of(ORDERS, pointer().tag());
    Files.writeString(file("snap-1.avro"), "");
    assertThat(lookUp(tags)).isEqualTo(Lookup.UNCHANGED);
    json.append(1).write("v1.metadata.json");
    assertThat(lookUp(tags)).isInstanceOf(Lookup.Found.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "1",
        "99",
        "1234567890123456789",
        "v2",
        "s3://old/metadata/v2.metadata.json",
        "\0"
      })
  void aWrongVersionHintDoesNotMislead(String hint) throws IOException {
    for (int version = 1; version <= 11; version++) {
      json.append(version).write("v" + version + ".metadata.json");
    }
    Files.writeString(file("version-hint.text"), hint);
    assertThat(current()).isEqualTo("v11.metadata.json");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "v2.gz.metadata.json",
        "v2.gzip.metadata.json",
        "v2.metadata.json.gz",
        "v2.zstd.metadata.json",
        "v2.metadata.json.zstd",
        "v2-9f.metadata.json",
        "00002-9f.metadata.json",
        "9999999999999999999.metadata.json",
        "latest.metadata.json"
      })
  void knowsEachStyleOfName(String name) throws IOException {
    json.write("v1.metadata.json");
    json.append(1).write(name);
    assertThat(current()).isEqualTo(name);
  }

  @Test
  void ignoresAHadoopCommitThatWasNeverRenamed() throws IOException {
    json.write("v1.metadata.json");
    json.append(1).write("12345678-aaaa-bbbb-cccc-123456789abc.metadata.json");
    assertThat(current()).isEqualTo("v1.metadata.json");
  }

  @Test
  void aHalfWrittenFileIsSkippedWithAWarning() throws IOException {
    Files.writeString(
        Files.createDirectories(file("")).resolve("v3.metadata.json"), "{\"format-version\":2,");
    assertThat(failure()).isEqualTo(Reason.CORRUPT);
    json.write("v1.metadata.json");
    json.append(1).write("v2.metadata.json");
    assertThat(current()).isEqualTo("v2.metadata.json");
    assertThat(pointer().warnings())
        .singleElement()
        .asString()
        .contains("skipped_metadata", "v3.metadata.json");
  }

  @Test
  void aFileThatStaysHalfWrittenMakesTheTableUnreadable() throws IOException {
    json.write("v1.metadata.json");
    Files.writeString(file("v2.metadata.json"), "{\"format-version\":2,");
    assertThat(lookUp(Map.of(ORDERS, pointer().tag())))
        .as("it is looked at again")
        .isInstanceOf(Lookup.Found.class);

    Files.setLastModifiedTime(
        file("v2.metadata.json"), FileTime.from(Instant.now().minusSeconds(120)));
    assertThat(failure()).isEqualTo(Reason.CORRUPT);

    json.append(1).write("v3.metadata.json");
    assertThat(current()).isEqualTo("v3.metadata.json");
    assertThat(pointer().warnings()).isEmpty();
  }

  @Test
  void aWholeFileThatCannotBeParsedIsNeverPassedOver() throws IOException {
    json.append(1).write("v1.metadata.json");
    json.append(2).root.put("current-snapshot-id", BigInteger.TWO.pow(63));
    json.write("v2.metadata.json");

    assertThat(((Lookup.Failed) lookUp(Map.of())).cause())
        .hasMessageContaining("v2.metadata.json has a snapshot id")
        .hasMessageNotContaining("remove");
  }

  @Test
  void bigQuerysStubIsNoFaultOnceThereIsAnExport() throws IOException {
    String stub = "{\"properties\":{\"bigquery-table-id\":\"p.d.t\"},\"current-snapshot-id\":-1}";
    Files.writeString(Files.createDirectories(file("")).resolve("v0.metadata.json"), stub);
    assertThat(((Lookup.Failed) lookUp(Map.of())).cause())
        .hasMessageContaining("EXPORT TABLE METADATA");

    json.append(1).write("v1742213045.metadata.json");
    Files.writeString(file("v0.metadata.json"), stub);
    assertThat(current()).isEqualTo("v1742213045.metadata.json");
    assertThat(pointer().warnings()).isEmpty();
  }

  @Test
  void aMetadataFolderOfAnyNameIsATableButAStrayFileMakesNone() throws IOException {
    json.write("v1.metadata.json");
    Files.copy(file("v1.metadata.json"), lake.resolve("stray.metadata.json"));
    Files.move(file(""), lake.resolve("orders/meta"));

    assertThat(TestCatalogs.names(catalog)).containsExactly("lake.orders.meta");
    assertThat(TestCatalogs.pointer(catalog, "lake.orders.meta").metadataLocation())
        .endsWith("/meta/v1.metadata.json");
  }

  @Test
  void anOldOrphanDoesNotReplaceAHalfWrittenFile() throws IOException {
    for (int version = 1; version <= 9; version++) {
      if (version == 3) {
        json.copy().append(3).write("00003-orphan.metadata.json");
        Files.setLastModifiedTime(
            file("00003-orphan.metadata.json"), FileTime.from(MetadataJson.time(3)));
      }
      json.append(version).write("0000" + version + "-a.metadata.json");
      Files.setLastModifiedTime(
          file("0000" + version + "-a.metadata.json"), FileTime.from(MetadataJson.time(version)));
    }
    Files.writeString(file("00010-a.metadata.json"), "");
    assertThat(current()).isEqualTo("00009-a.metadata.json");
  }

  @Test
  void foldersThatTheSettingsRuleOutAreNotWalked() throws IOException {
    for (String table : List.of("sales/orders", "sales/raw/clicks", "other/items")) {
      new MetadataJson(lake.resolve(table)).write("v1.metadata.json");
    }
    CatalogSettings all = settings(lake.toString());
    CatalogSettings some =
        new CatalogSettings(
            "lake",
            "directory",
            all.properties(),
            Map.of(),
            List.of(TablePattern.parse("lake.sales.**")),
            List.of(TablePattern.parse("lake.*.raw.**")),
            1,
            1,
            all.timeout(),
            all.listInterval(),
            List.of());
    assertThat(new DirectoryCatalog(some, storage, () -> {}).list().tables())
        .containsExactly(TableName.parse("lake.sales.orders"));
    assertThat(storage.takeRequests()).doesNotContain("list raw", "list other");
  }

  @Test
  void aFileThatIsTooNewIsNotSkipped() throws IOException {
    json.write("v1.metadata.json");
    json.append(1).root.put("format-version", 4);
    json.write("v2.metadata.json");
    assertThat(failure()).isEqualTo(Reason.UNSUPPORTED);
  }

  @Test
  void aRaceIsSettledByTheNextCommitEvenIfTheLoserWroteLast() throws IOException {
    json.write("00000-a.metadata.json");
    json.copy().append(3).write("00001-loser.metadata.json");
    json.append(1).write("00001-winner.metadata.json");
    assertThat(current()).isEqualTo("00000-a.metadata.json");
    assertThat(pointer().warnings())
        .singleElement()
        .asString()
        .contains("ambiguous_metadata", "00001-loser", "00001-winner");

    json.append(2).write("00002-b.metadata.json");
    assertThat(current()).isEqualTo("00002-b.metadata.json");
    assertThat(pointer().warnings()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void findsARecreatedTableAmongManyFilesWithFewReads(boolean copied) throws IOException {
    for (int step = 0; step < 303; step++) {
      if (step == 300) {
        json = new MetadataJson(lake.resolve("orders"));
      }
      String name = "%05d-%d.metadata.json".formatted(step % 300, step);
      json.root.remove(List.of("snapshots", "snapshot-log"));
      json.append(step).write(name);
      if (json.root.get("metadata-log").size() > 2) {
        json.root.withArray("metadata-log").remove(0);
      }
      Files.setLastModifiedTime(
          file(name), FileTime.from(copied ? Instant.EPOCH : MetadataJson.time(step)));
    }
    assertThat(current()).isEqualTo("00002-302.metadata.json");
    assertThat(storage.takeRequests())
        .filteredOn(request -> request.startsWith("open"))
        .hasSizeLessThanOrEqualTo(copied ? 32 : 2);
  }
}
