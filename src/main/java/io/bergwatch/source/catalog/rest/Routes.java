package io.bergwatch.source.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Addresses;
import io.bergwatch.source.catalog.http.Call;
import io.bergwatch.source.catalog.http.HttpApi;
import io.bergwatch.source.catalog.http.Reply;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * The calls of one REST catalog, as its {@code /v1/config} lays them out.
 *
 * @param base up to and including the prefix
 * @param separator what stands between the parts of a namespace, encoded for a URL
 * @param properties the client's own, between the server's defaults and its overrides
 */
record Routes(String base, String separator, Map<String, String> properties) {
  private static final String READ_TABLE = "permission to read the table's metadata";

  static Routes fetch(HttpApi api, String uri, Map<String, String> own) {
    Call call =
        Call.get(uri + "/v1/config", "read the configuration of " + uri, "access to the warehouse");
    String warehouse = own.get("warehouse");
    return api.send(
        warehouse == null ? call : call.withQuery("warehouse", warehouse),
        reply -> {
          JsonNode config = reply.json();
          Map<String, String> properties = Reply.texts(config.path("defaults"));
          properties.putAll(own);
          properties.putAll(Reply.texts(config.path("overrides")));
          try {
            return of(properties);
          } catch (IllegalArgumentException e) {
            throw reply.malformed();
          }
        });
  }

  private static Routes of(Map<String, String> properties) {
    String uri = Addresses.web("uri", properties.getOrDefault("uri", ""));
    String base =
        Addresses.web("prefix", uri + "/v1/" + escaped(properties.getOrDefault("prefix", "")));
    return new Routes(
        base, escaped(properties.getOrDefault("namespace-separator", "%1F")), properties);
  }

  /** Servers send these ready for a URL, but a user may write Nessie's {@code main|warehouse}. */
  private static String escaped(String text) {
    return Pattern.compile("[^\\w%/:.~=@$,+-]")
        .matcher(text)
        .replaceAll(found -> Call.encode(found.group()));
  }

  Call namespaces(List<String> parent, String pageToken) {
    String url = base + "/namespaces" + (parent.isEmpty() ? "" : "?parent=" + path(parent));
    String action =
        "list the namespaces "
            + (parent.isEmpty() ? "at " + base : "in " + String.join(".", parent));
    return paged(
        Call.get(url, action, "permission to list namespaces, or exclude this one"), pageToken);
  }

  Call tables(List<String> namespace, String pageToken) {
    String action = "list the tables in " + String.join(".", namespace);
    return paged(
        Call.get(tablesUrl(namespace), action, "permission to list its tables, or exclude it"),
        pageToken);
  }

  /** An empty token tells the server that the client can page. */
  private Call paged(Call call, String token) {
    String size = properties.get("rest-page-size");
    return (size == null ? call : call.withQuery("pageSize", size)).withQuery("pageToken", token);
  }

  /** With every snapshot: {@code snapshots=refs} hides ancestors, which would look like expiry. */
  Call table(TableName table) {
    return Call.get(
        tablesUrl(table.namespace()) + "/" + Call.encode(table.name()),
        "load " + table,
        READ_TABLE);
  }

  private String tablesUrl(List<String> namespace) {
    return base + "/namespaces/" + path(namespace) + "/tables";
  }

  private String path(List<String> namespace) {
    StringJoiner path = new StringJoiner(separator);
    namespace.forEach(part -> path.add(Call.encode(part)));
    return path.toString();
  }

  /** Leaves out the properties, which hold secrets. */
  @Override
  public String toString() {
    return base;
  }
}
