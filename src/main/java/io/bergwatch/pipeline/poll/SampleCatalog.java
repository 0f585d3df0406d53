package io.bergwatch.pipeline.poll;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One table in memory, which has lost a column when it is located the second time. */
final class SampleCatalog implements Catalog, Storage {
  static final TableName TABLE = TableName.parse("sample.orders");

  private static final String LOCATION = "/sample/orders/metadata/v%d.metadata.json";
  private static final String METADATA =
      """
      {"format-version": 2, "table-uuid": "sample", "last-updated-ms": 1700000000000,
       "current-schema-id": %d, "current-snapshot-id": 1,
       "schemas": [
         {"schema-id": 1, "fields": [{"id": 1, "name": "id", "type": "long", "required": false}]},
         {"schema-id": 2, "fields": []}],
       "snapshots": [{"snapshot-id": 1, "timestamp-ms": 1700000000000,
                      "summary": {"operation": "append", "added-records": "1"}}]}""";

  private int version;

  @Override
  public Listing list() {
    return new Listing(List.of(TABLE), null);
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags) {
    version++;
    return Map.of(TABLE, new Lookup.Found(Pointer.to(LOCATION.formatted(version))));
  }

  @Override
  public Storage storage(TableName table) {
    return this;
  }

  @Override
  public InputStream open(String location) {
    return new ByteArrayInputStream(METADATA.formatted(version).getBytes(UTF_8));
  }

  @Override
  public Optional<Entry> stat(String location) {
    return Optional.empty();
  }

  @Override
  public List<Entry> listAfter(String folder, String name) {
    return List.of();
  }

  @Override
  public void close() {}
}
