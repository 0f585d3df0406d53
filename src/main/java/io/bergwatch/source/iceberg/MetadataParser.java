package io.bergwatch.source.iceberg;

import static io.bergwatch.source.storage.JsonFiles.eachElement;
import static io.bergwatch.source.storage.JsonFiles.eachField;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.RuleProperties;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Timestamps;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Parses table metadata in one pass, with keys in any order. Fields that the monitor does not use
 * are skipped, so they may be missing or invalid.
 */
final class MetadataParser {
  private static final int MAX_FORMAT_VERSION = 3;
  private static final int MAX_LOCATION_LENGTH = 2_048;
  private static final int MAX_LOG_ENTRIES = 2_000;
  private static final String BIGQUERY_TABLE = "bigquery-table-id";
  private static final long ABSENT = Long.MIN_VALUE;

  private final JsonParser parser;
  private final String location;
  private final SnapshotParser snapshots;
  private final DefinitionsById schemas;
  private final DefinitionsById specs;
  private final DefinitionsById sortOrders;
  private final Map<String, String> properties = new HashMap<>();
  private final RuleProperties ruleProperties = new RuleProperties();
  private final Deque<MetadataFile.Predecessor> log = new ArrayDeque<>();
  private long formatVersion = ABSENT;
  private long updatedMillis = ABSENT;
  private @Nullable String tableUuid;
  private @Nullable String tableLocation;
  private boolean view;

  MetadataParser(JsonParser parser, String location) {
    this.parser = parser;
    this.location = location;
    this.snapshots = new SnapshotParser(parser, location);
    this.schemas = new DefinitionsById("schema-id", location, Limits.SCHEMA_JSON_BYTES);
    this.specs = new DefinitionsById("spec-id", location, 1 << 20);
    this.sortOrders = new DefinitionsById("order-id", location, 1 << 20);
  }

  MetadataFile parse() throws IOException {
    if (!parser.hasCurrentToken() || parser.hasToken(JsonToken.FIELD_NAME)) {
      parser.nextToken();
    }
    if (!parser.hasCurrentToken()) {
      throw JsonFiles.corrupt(location, "is empty");
    }
    long start = offset() - 1;
    eachField(parser, this::readField);
    requireTable();
    return new MetadataFile(
        location,
        offset() - start,
        (int) formatVersion,
        tableUuid,
        tableLocation,
        Timestamps.of(updatedMillis),
        DeltaConversion.of(properties).orElse(null),
        ruleProperties.values(),
        List.copyOf(log),
        TableLayout.of(schemas, specs, sortOrders, location),
        snapshots.result());
  }

  private long offset() {
    JsonLocation at = parser.currentLocation();
    return Math.max(at.getByteOffset(), at.getCharOffset());
  }

  private void readField(String name) throws IOException {
    switch (name) {
      case "format-version" -> formatVersion = JsonFiles.number(parser, ABSENT);
      case "last-updated-ms" -> updatedMillis = JsonFiles.number(parser, ABSENT);
      case "table-uuid" -> tableUuid = shortText(100);
      case "view-uuid" -> view = true;
      case "location" -> tableLocation = shortText(MAX_LOCATION_LENGTH);
      case "properties" -> eachField(parser, this::readProperty);
      case "metadata-log" -> eachElement(parser, this::readPredecessor);
      case "schema" -> schemas.readSingle(parser);
      case "schemas" -> schemas.readAll(parser);
      case "current-schema-id" -> schemas.readCurrentId(parser);
      case "partition-spec" -> specs.readSingle(parser);
      case "partition-specs" -> specs.readAll(parser);
      case "default-spec-id" -> specs.readCurrentId(parser);
      case "sort-orders" -> sortOrders.readAll(parser);
      case "default-sort-order-id" -> sortOrders.readCurrentId(parser);
      default -> snapshots.readField(name);
    }
  }

  private @Nullable String shortText(int limit) throws IOException {
    String text = JsonFiles.text(parser);
    return text == null || text.isEmpty() ? null : Text.clip(text, limit);
  }

  private void readProperty(String key) throws IOException {
    if (RuleProperties.includes(key)) {
      ruleProperties.add(key, JsonFiles.text(parser));
    }
    String value =
        DeltaConversion.usesProperty(key) || key.equals(BIGQUERY_TABLE)
            ? JsonFiles.text(parser)
            : null;
    if (value != null) {
      properties.put(key, value);
    }
  }

  private void readPredecessor() throws IOException {
    var entry =
        new Object() {
          @Nullable String file;
          long millis = ABSENT;
        };
    eachField(
        parser,
        name -> {
          if (name.equals("metadata-file")) {
            entry.file = shortText(MAX_LOCATION_LENGTH);
          } else if (name.equals("timestamp-ms")) {
            entry.millis = JsonFiles.number(parser, ABSENT);
          }
        });
    if (entry.file != null && entry.millis != ABSENT) {
      log.add(new MetadataFile.Predecessor(entry.file, Timestamps.of(entry.millis)));
    }
    if (log.size() > MAX_LOG_ENTRIES) {
      log.removeFirst();
    }
  }

  private void requireTable() {
    if (view) {
      throw new ReadException(
          Reason.UNSUPPORTED,
          location
              + " describes a view, not a table. Watch the tables that it reads, and exclude the view.");
    }
    if (formatVersion > MAX_FORMAT_VERSION) {
      throw new ReadException(
          Reason.UNSUPPORTED,
          "%s has format version %s, and this release reads 1 to %s. Upgrade bergwatch, or exclude the table."
              .formatted(location, formatVersion, MAX_FORMAT_VERSION));
    }
    if (formatVersion < 1 && properties.containsKey(BIGQUERY_TABLE)) {
      throw new ReadException(
          Reason.CORRUPT,
          location
              + " is BigQuery's placeholder for a table with no export yet. Run EXPORT TABLE METADATA, and name the table's folder.");
    }
    if (formatVersion < 1) {
      throw JsonFiles.corrupt(location, "is not Iceberg table metadata: it has no format-version");
    }
    if (updatedMillis == ABSENT) {
      throw JsonFiles.corrupt(location, "has no last-updated-ms");
    }
  }
}
