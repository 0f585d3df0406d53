package io.bergwatch.source.catalog.metastore;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.FakeServer.Answer;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** Glue's three read operations, as its API reference describes them. */
public final class FakeGlue implements FakeServer.Handler {
  private final Map<String, NavigableMap<String, Object>> databases = new ConcurrentSkipListMap<>();
  private final Set<String> hidden = ConcurrentHashMap.newKeySet();

  public void putIceberg(String database, String table, String metadataLocation) {
    put(
        database,
        table,
        "EXTERNAL_TABLE",
        Map.of("table_type", "ICEBERG", "metadata_location", metadataLocation));
  }

  void put(String database, String table, String type, Map<String, String> parameters) {
    databases
        .computeIfAbsent(database, name -> new ConcurrentSkipListMap<>())
        .put(table, Map.of("Name", table, "TableType", type, "Parameters", parameters));
  }

  void drop(String database, String table) {
    databases.get(database).remove(table);
  }

  /** As Lake Formation does with a table that the caller may not describe. */
  void hide(String table) {
    hidden.add(table);
  }

  public static String operation(FakeServer.Request request) {
    return request.header("X-Amz-Target").replace("AWSGlue.", "");
  }

  static Answer error(int status, String type) {
    return Answer.json(status, "{\"__type\":\"" + type + "\",\"Message\":\"Refused\"}");
  }

  @Override
  public Answer answer(FakeServer.Request request) throws IOException {
    JsonNode body = Json.MAPPER.readTree(request.body());
    if (operation(request).equals("GetDatabases")) {
      return ok(
          Map.of(
              "DatabaseList",
              databases.keySet().stream().map(name -> Map.of("Name", name)).toList()));
    }
    NavigableMap<String, Object> tables = databases.get(body.path("DatabaseName").asText());
    if (tables == null) {
      return error(400, "EntityNotFoundException");
    }
    if (operation(request).equals("GetTables")) {
      return page(
          tables.tailMap(body.path("NextToken").asText(), true), body.path("MaxResults").asInt(25));
    }
    String name = body.path("Name").asText();
    if (hidden.contains(name)) {
      return error(400, "AccessDeniedException");
    }
    return tables.containsKey(name)
        ? ok(Map.of("Table", tables.get(name)))
        : error(400, "EntityNotFoundException");
  }

  private Answer page(Map<String, Object> rest, int size) throws IOException {
    List<String> names = rest.keySet().stream().filter(name -> !hidden.contains(name)).toList();
    Map<String, Object> page = new HashMap<>();
    page.put("TableList", names.stream().limit(size).map(rest::get).toList());
    if (names.size() > size) {
      page.put("NextToken", names.get(size));
    }
    return ok(page);
  }

  private static Answer ok(Object body) throws IOException {
    return Answer.json(200, new ObjectMapper().writeValueAsString(body));
  }
}
