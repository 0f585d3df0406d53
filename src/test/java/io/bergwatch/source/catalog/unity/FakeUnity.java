package io.bergwatch.source.catalog.unity;

import io.bergwatch.source.storage.FakeServer;
import io.bergwatch.source.storage.FakeServer.Answer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The schema {@code main.sales}, as Unity Catalog's published APIs describe it, a table to a page.
 */
public final class FakeUnity implements FakeServer.Handler {
  private final NavigableMap<String, String> tables = new ConcurrentSkipListMap<>();
  private final Map<String, String> inDeltaApi = new ConcurrentHashMap<>();

  /** {@code more} is JSON for further fields, beginning with a comma. */
  public void putUniform(String name, String location, String more) {
    put(
        name,
        """
        "table_type": "EXTERNAL", "data_source_format": "DELTA", "storage_location": "%s",
        "properties": {"delta.universalFormat.enabledFormats": "iceberg"}%s"""
            .formatted(location, more));
  }

  void put(String name, String fields) {
    tables.put(name, "{\"name\": \"%s\", \"table_id\": \"id-%1$s\", %s}".formatted(name, fields));
  }

  void putInDeltaApi(String name, String json) {
    inDeltaApi.put(name, json);
  }

  void drop(String name) {
    tables.remove(name);
    inDeltaApi.remove(name);
  }

  static Answer error(int status, String code) {
    return Answer.json(status, "{\"error_code\": \"" + code + "\", \"message\": \"Refused\"}");
  }

  @Override
  public Answer answer(FakeServer.Request request) {
    String path = request.uri().getPath().replace("/api/2.1/unity-catalog", "");
    return switch (path) {
      case "/oidc/v1/token" ->
          Answer.json(200, "{\"access_token\": \"unity-token\", \"token_type\": \"Bearer\"}");
      case "/schemas" ->
          Answer.json(200, "{\"schemas\": [{\"name\": \"sales\"}], \"next_page_token\": null}");
      case "/tables" -> page(tables.higherEntry(request.query("page_token")));
      case "/temporary-table-credentials" ->
          Answer.json(
              200,
              """
              {"aws_temp_credentials": {"access_key_id": "UNITY", "secret_access_key": "unity-s3-secret",
                "session_token": "unity-session"}, "expiration_time": 32503680000000}""");
      default ->
          path.startsWith("/tables/main.sales.")
              ? found(tables.get(path.replace("/tables/main.sales.", "")), "TABLE_DOES_NOT_EXIST")
              : found(
                  inDeltaApi.get(path.replace("/delta/v1/catalogs/main/schemas/sales/tables/", "")),
                  "ENDPOINT_NOT_FOUND");
    };
  }

  private static Answer page(Map.Entry<String, String> table) {
    return Answer.json(
        200,
        table == null
            ? "{}"
            : "{\"tables\": [%s], \"next_page_token\": \"%s\"}"
                .formatted(table.getValue(), table.getKey()));
  }

  private static Answer found(String json, String otherwise) {
    return json == null ? error(404, otherwise) : Answer.json(200, json);
  }
}
