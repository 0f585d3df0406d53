package io.bergwatch.source.iceberg;

import static io.bergwatch.model.table.LastChange.Bound.AT_MOST;
import static io.bergwatch.model.table.LastChange.Bound.EXACT;
import static io.bergwatch.model.table.LastChange.Bound.NONE;
import static io.bergwatch.source.history.MetadataJson.time;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.history.MetadataJson;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.support.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MetadataFileTest {
  private final MetadataJson json = new MetadataJson(Path.of("/lake/orders"));

  private Activity activity() {
    return new IcebergHistory(json.parse(), new LocalStorage(), ReadScope.of("main")).activity();
  }

  private ObjectNode at(String pointer) {
    return (ObjectNode) json.root.at(pointer);
  }

  private void assertRejected(Reason reason, String words) {
    assertThatThrownBy(json::parse)
        .isInstanceOfSatisfying(
            ReadException.class, e -> assertThat(e.problem().code()).isEqualTo(reason))
        .hasMessageStartingWith("/lake/orders/metadata/v1.metadata.json ")
        .hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource({
    "operation replace added-records 9 deleted-records 4, false",
    "operation replace, false",
    "operation append added-data-files 1, true",
    "operation delete deleted-records 1, true",
    "operation delete added-delete-files 1, true",
    "operation overwrite added-dvs 1 changed-partition-count 0, true",
    "operation append added-records 0, false",
    "operation append changed-partition-count 0 total-records 9, false",
    "operation append total-records 5, false",
    "operation append total-records 9, true",
    "operation append total-records 0 total-data-files 0, false",
    "operation append, true",
    "added-records many, true",
  })
  void judgesASnapshotByItsCounters(String summary, boolean changedRows) {
    json.commit(1, "operation", "append", "added-records", "5", "total-records", "5")
        .commit(2, summary.split(" "));
    assertThat(activity().lastData()).isEqualTo(new LastChange(EXACT, time(changedRows ? 2 : 1)));
  }

  @Test
  void anExportIsDataThoughItSaysReplace() {
    json.commit(1, "operation", "replace");
    assertThat(activity().lastData()).isEqualTo(new LastChange(EXACT, time(1)));
  }

  @Test
  void theCommitClockCountsEmptyCommitsAndNoMaintenance() {
    json.append(1)
        .commit(2, "changed-partition-count", "0")
        .commit(3, "operation", "replace", "flink.job-id", "j");
    assertThat(activity())
        .isEqualTo(
            new Activity(
                new LastChange(EXACT, time(1)),
                new LastChange(EXACT, time(1)),
                new LastChange(EXACT, time(2)),
                1,
                1,
                "flink"));
  }

  @Test
  void aTableWithoutDataAgesFromItsOldestTime() {
    json.commit(5, "changed-partition-count", "0", "total-records", "0");
    json.root
        .withArray("metadata-log")
        .addObject()
        .put("metadata-file", "v0")
        .put("timestamp-ms", time(2).toEpochMilli());
    assertThat(activity().lastData()).isEqualTo(new LastChange(NONE, time(2)));
  }

  @Test
  void aLogThatStartsAtACompactionDoesNotDateTheDataBeforeIt() {
    json.append(1).commit(2, "operation", "replace").root.withArray("snapshot-log").remove(0);
    assertThat(activity().lastData()).isEqualTo(new LastChange(EXACT, time(1)));
  }

  @Test
  void aCycleOfParentsEndsTheWalk() {
    json.commit(1, "operation", "replace").commit(2, "operation", "replace");
    at("/snapshots/0").put("parent-snapshot-id", 2);
    assertThat(activity().lastData().bound()).isEqualTo(AT_MOST);
  }

  @Test
  void theOrderOfKeysAndOfSnapshotsIsFree() {
    json.append(1).append(2).commit(3, "operation", "replace");
    Activity inOrder = activity();
    List<Map.Entry<String, JsonNode>> fields = new ArrayList<>(json.root.deepCopy().properties());
    Collections.reverse(fields);
    json.root.removeAll();
    fields.forEach(field -> json.root.set(field.getKey(), field.getValue()));
    ArrayNode snapshots = json.root.withArray("snapshots");
    snapshots.add(snapshots.remove(0));
    assertThat(activity()).isEqualTo(inOrder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "sort-orders",
        "partition-specs",
        "next-row-id",
        "refs",
        "snapshot-log",
        "metadata-log",
        "properties",
        "statistics"
      })
  void whatIsNotNeededMayBeWrong(String key) throws IOException {
    json.append(1);
    for (String wrong : List.of("null", "7", "\"text\"", "[[1],{\"fields\":3}]", "{\"a\":[]}")) {
      json.root.set(key, Json.MAPPER.readTree(wrong));
      assertThat(activity().lastData()).isEqualTo(new LastChange(EXACT, time(1)));
    }
  }

  @Test
  void anInvalidDefaultValueIsIgnored() {
    at("/schemas/0/fields/0").put("initial-default", "seven");
    assertThat(json.parse().layout().schema().columns())
        .extracting(Column::name)
        .containsExactly("id");
  }

  @Test
  void formatVersionOneMayHaveASingleSchemaAndSpec() throws IOException {
    json.root
        .put("format-version", 1)
        .put("current-snapshot-id", -1)
        .set("schema", json.root.remove("schemas").get(0));
    json.root.set(
        "partition-spec",
        Json.MAPPER.readTree(
            "[{\"source-id\":1,\"transform\":\"bucket[4]\"},{\"transform\":\"void\"}]"));
    assertThat(json.parse().layout().partitionSpec()).isEqualTo("bucket[4](id)");
    assertThat(activity().lastData().bound()).isEqualTo(NONE);
  }

  @Test
  void isParsedInTheMiddleOfAStream() throws IOException {
    try (JsonParser parser =
        Json.MAPPER.createParser("{\"metadata\":" + json.root + ",\"config\":{}}")) {
      parser.nextToken();
      parser.nextFieldName();
      assertThat(MetadataFile.parse(parser, "").withLocation("/there").name()).isEqualTo("there");
      assertThat(parser.nextFieldName()).isEqualTo("config");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "s3://b/t, s3a://b/t/metadata/v2.json, s3n://b/t/old/v1.json, s3n://b/t/old/v1.json",
    "file:/t, /t/metadata/v2.json, file:///t/old/v1.json, file:///t/old/v1.json",
    "s3://b/t, /copy/metadata/v2.json, s3://b/t/metadata/v1.json, /copy/metadata/v1.json",
    "s3://b/t, s3://b/t/metadata/v2.json, /etc/v1.json, s3://b/t/metadata/v1.json",
    "/t, /t/metadata/v2.json, /t/../etc/v1.json, /t/metadata/v1.json",
  })
  void followsAPathOnlyWithinTheTable(
      String table, String readAt, String written, String resolved) {
    json.root.put("location", table);
    assertThat(json.parse().withLocation(readAt).paths().resolve(written)).isEqualTo(resolved);
  }

  @Test
  void readsEachSpellingOfTheConvertedVersion() {
    assertThat(json.parse().conversion()).isNull();
    assertThat(
            json.property(
                    "XTABLE_METADATA",
                    "{\"sourceTableFormat\":\"HUDI\",\"sourceIdentifier\":\"20240101\"}")
                .parse()
                .conversion())
        .isNull();
    assertThat(json.property("XTABLE_METADATA", "{").parse().conversion()).isNull();
    assertThat(
            json.property("delta-version", "-1")
                .property("delta-timestamp", "-1")
                .parse()
                .isPlaceholder())
        .isTrue();
    assertThat(
            json.property("converted_delta_version", "7")
                .property("converted_delta_timestamp", "2025-01-04T03:13:11.423Z")
                .parse()
                .conversion())
        .isEqualTo(new DeltaConversion(7L, Instant.parse("2025-01-04T03:13:11.423Z"), false));
  }

  @Test
  void rejectsViewsAndUnknownFormatVersions() {
    json.root.put("format-version", 4);
    assertRejected(Reason.UNSUPPORTED, "format version 4");
    json.root.remove("format-version");
    assertRejected(Reason.CORRUPT, "no format-version");
    json.root.put("view-uuid", "v");
    assertRejected(Reason.UNSUPPORTED, "a view");
  }

  @Test
  void rejectsMetadataThatWouldLookLikeAnEmptyTable() {
    json.root.put("current-snapshot-id", 9);
    assertRejected(Reason.CORRUPT, "does not hold its current snapshot");
    json.root.put("current-snapshot-id", new BigInteger("9876543210123456789"));
    assertRejected(Reason.CORRUPT, "64 bits");
    json.root.put("current-schema-id", 3).putNull("current-snapshot-id");
    assertRejected(Reason.CORRUPT, "does not hold its current schema");
  }

  @Test
  void refusesAFieldIdThatIsUsedTwice() {
    at("/schemas/0")
        .withArray("fields")
        .add(at("/schemas/0/fields/0").deepCopy().put("name", "twin"));
    assertRejected(Reason.CORRUPT, "schema");
  }

  @Test
  void everyTruncationIsCorruptGzippedOrNot() throws IOException {
    byte[] plain = json.append(1).root.toString().getBytes(UTF_8);
    ByteArrayOutputStream gzipped = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(gzipped)) {
      out.write(plain);
    }
    assertThat(MetadataJson.parse(gzipped.toByteArray(), "v1.metadata.json").bytes())
        .isEqualTo(plain.length);
    // What comes after the closing brace, such as the checksum, is not needed.
    for (byte[] whole : List.of(plain, Arrays.copyOf(gzipped.toByteArray(), gzipped.size() - 10))) {
      for (int length = 0; length < whole.length; length++) {
        byte[] cut = Arrays.copyOf(whole, length);
        assertThat(
                catchThrowableOfType(ReadException.class, () -> MetadataJson.parse(cut, "v1"))
                    .problem()
                    .code())
            .isEqualTo(Reason.CORRUPT);
      }
    }
  }

  @Test
  void readsAHundredLevelsOfNestingAndNoMore() {
    ObjectNode field = at("/schemas/0/fields/0");
    for (int id = 2; id <= Limits.NESTING; id++) {
      field = nest(field, id);
    }
    assertThat(json.parse().layout().schema().columns()).hasSize(Limits.NESTING);
    field = nest(field, 101);
    assertRejected(Reason.TOO_LARGE, "100 levels of nesting");
    for (int id = 102; id < 200; id++) {
      field = nest(field, id);
    }
    assertRejected(Reason.TOO_LARGE, "100 levels of nesting");
  }

  private static ObjectNode nest(ObjectNode field, int id) {
    return field
        .putObject("type")
        .put("type", "struct")
        .putArray("fields")
        .addObject()
        .put("id", id)
        .put("name", "n")
        .put("required", false)
        .put("type", "int");
  }

  @Test
  void refusesASchemaThatWouldNotFitARecord() {
    ArrayNode fields = at("/schemas/0").withArray("fields");
    for (int id = 2; id <= Limits.FIELDS + 1; id++) {
      fields
          .addObject()
          .put("id", id)
          .put("name", "c" + id)
          .put("required", false)
          .put("type", "int");
    }
    assertRejected(Reason.TOO_LARGE, "50,000 fields");
    fields
        .removeAll()
        .addObject()
        .put("id", 1)
        .put("name", "x".repeat(Limits.SCHEMA_TEXT))
        .put("required", false)
        .put("type", "int");
    assertRejected(Reason.TOO_LARGE, "3 MiB");
  }
}
