package io.bergwatch.source.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.UriValidator;
import io.bergwatch.source.catalog.http.ApiRequest;
import io.bergwatch.source.catalog.http.ApiResponse;
import io.bergwatch.source.catalog.http.HttpApi;
import io.bergwatch.support.text.Text;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * Builds the requests to one REST catalog, according to its {@code /v1/config}.
 *
 * @param base up to and including the prefix
 * @param separator the URL-encoded separator of namespace levels
 * @param properties the server's defaults, then the configured ones, then the server's overrides
 */
record RestEndpoints(String base, String separator, Map<String, String> properties) {
  private static final String READ_TABLE = "permission to read the table's metadata";

  static RestEndpoints fetch(HttpApi api, String uri, Map<String, String> configured) {
    ApiRequest call =
        ApiRequest.get(
            uri + "/v1/config", "read the configuration of " + uri, "access to the warehouse");
    String warehouse = configured.get("warehouse");
    return api.send(
        warehouse == null ? call : call.withQuery("warehouse", warehouse),
        response -> {
          JsonNode config = response.json();
          Map<String, String> properties = ApiResponse.stringMap(config.path("defaults"));
          properties.putAll(configured);
          properties.putAll(ApiResponse.stringMap(config.path("overrides")));
          try {
            return of(properties);
          } catch (IllegalArgumentException e) {
            throw response.malformed();
          }
        });
  }

  private static RestEndpoints of(Map<String, String> properties) {
    String uri = UriValidator.baseUrl("uri", properties.getOrDefault("uri", ""));
    String base =
        UriValidator.baseUrl(
            "prefix", uri + "/v1/" + escaped(properties.getOrDefault("prefix", "")));
    return new RestEndpoints(
        base, escaped(properties.getOrDefault("namespace-separator", "%1F")), properties);
  }

  /** Servers send these URL-encoded, but a user may write Nessie's {@code main|warehouse}. */
  private static String escaped(String text) {
    return Pattern.compile("[^\\w%/:.~=@$,+-]")
        .matcher(text)
        .replaceAll(found -> Text.urlEncode(found.group()));
  }

  ApiRequest namespaces(List<String> parent, String pageToken) {
    String url = base + "/namespaces" + (parent.isEmpty() ? "" : "?parent=" + path(parent));
    String action =
        "list the namespaces "
            + (parent.isEmpty() ? "at " + base : "in " + String.join(".", parent));
    return paged(
        ApiRequest.get(url, action, "permission to list namespaces, or exclude this one"),
        pageToken);
  }

  ApiRequest tables(List<String> namespace, String pageToken) {
    String action = "list the tables in " + String.join(".", namespace);
    return paged(
        ApiRequest.get(
            tablesUrl(namespace), action, "permission to list its tables, or exclude it"),
        pageToken);
  }

  /** An empty token tells the server that the client supports paging. */
  private ApiRequest paged(ApiRequest call, String token) {
    String size = properties.get("rest-page-size");
    return (size == null ? call : call.withQuery("pageSize", size)).withQuery("pageToken", token);
  }

  /** Loads all snapshots: {@code snapshots=refs} hides ancestors, which would look like expiry. */
  ApiRequest table(TableName table) {
    return ApiRequest.get(
        tablesUrl(table.namespace()) + "/" + Text.urlEncode(table.name()),
        "load " + table,
        READ_TABLE);
  }

  private String tablesUrl(List<String> namespace) {
    return base + "/namespaces/" + path(namespace) + "/tables";
  }

  private String path(List<String> namespace) {
    StringJoiner path = new StringJoiner(separator);
    namespace.forEach(part -> path.add(Text.urlEncode(part)));
    return path.toString();
  }

  /** Leaves out the properties, which hold secrets. */
  @Override
  public String toString() {
    return base;
  }
}
