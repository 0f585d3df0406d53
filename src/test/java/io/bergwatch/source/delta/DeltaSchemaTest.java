package io.bergwatch.source.delta;

import static io.bergwatch.source.history.DeltaLogJson.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.SchemaDiff;
import io.bergwatch.source.history.RealTable;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.LocalStorage;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeltaSchemaTest {
  private static final TableSchema NONE = new TableSchema(List.of());

  private static TableSchema convert(TableSchema converted, String... fields) {
    return DeltaSchema.convert(
        "{\"type\":\"struct\",\"fields\":[" + String.join(",", fields) + "]}", converted, "log");
  }

  @Test
  void isWhatTheRealConverterWroteForANestedTable() {
    Path table = RealTable.ROOT.resolve("uniform/in-sync");
    String json =
        new ActionParser(new LocalStorage(), table + "/_delta_log", "00000000000000000004.crc")
            .schema()
            .orElseThrow();
    MetadataFile iceberg =
        MetadataFile.read(
            new LocalStorage(),
            table + "/metadata/00005-9e56e7f6-772d-4faf-9ccc-6f5de60baf37.metadata.json");
    assertThat(DeltaSchema.convert(json, NONE, "log")).isEqualTo(iceberg.layout().schema());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "byte int",
        "short int",
        "integer int",
        "float float",
        "binary binary",
        "date date",
        "timestamp timestamptz",
        "timestamp_ntz timestamp",
        "decimal(9,2) decimal(9,2)",
        "variant variant"
      })
  void spellsEachTypeAsIcebergDoes(String delta, String iceberg) {
    assertThat(convert(NONE, column(1, "c", '"' + delta + '"')).columns().get(0).type())
        .isEqualTo(org.apache.iceberg.types.Types.fromTypeName(iceberg).toString());
  }

  @Test
  void withoutColumnMappingFieldsAreMatchedByName() {
    TableSchema converted =
        new TableSchema(
            List.of(new Column(7, null, "key", "long", true, true, "The key", null, "0")));
    TableSchema delta =
        convert(
            converted,
            "{\"name\":\"key\",\"type\":\"long\",\"nullable\":false,\"metadata\":{\"comment\":\"The key\"}}",
            "{\"name\":\"tags\",\"type\":{\"type\":\"array\",\"elementType\":\"string\",\"containsNull\":true}}");
    assertThat(SchemaDiff.between(converted, delta, DriftRule.DEFAULT))
        .extracting("kind", "path")
        .containsExactly(tuple(SchemaChange.Kind.ADDED, "tags"));
  }
}
