package io.bergwatch.source.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Addresses;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Discovery;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.catalog.http.Call;
import io.bergwatch.source.catalog.http.HttpApi;
import io.bergwatch.source.catalog.http.VendedStorage;
import io.bergwatch.source.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An unchanged table costs one request, conditional where the server has ETags. Iceberg's own
 * client remembers too few ETags for that, and parses more of a table than a monitor needs.
 */
public final class RestCatalog implements Catalog {
  private static final int DEEPEST_NAMESPACE = 32;

  /** How servers whose namespaces do not nest answer a question about children. */
  private static final Set<Integer> NO_NESTING = Set.of(400, 406, 422, 501);

  private final CatalogSettings settings;
  private final String uri;
  private final HttpApi api;
  private final VendedStorage storage;
  private volatile @Nullable Routes routes;

  public RestCatalog(CatalogSettings settings, RequestGate gate) {
    this.settings = settings;
    this.uri =
        Addresses.web("uri", settings.required("uri", "https://catalog.example.com/api/catalog"));
    this.api =
        new HttpApi(settings, gate, new HttpApi.TokenDefaults(uri + "/v1/oauth/tokens", "catalog"));
    Vending vending = new Vending(api, settings.properties());
    this.storage = new VendedStorage(settings, table -> vending.grant(routes(), table));
  }

  private Routes routes() {
    Routes known = routes;
    return known != null ? known : fetchRoutes();
  }

  private Routes fetchRoutes() {
    Routes fetched = Routes.fetch(api, uri, settings.properties());
    routes = fetched;
    return fetched;
  }

  @Override
  public Listing list() {
    // Afresh each time, since a warehouse that is made again gets another prefix.
    Routes current = fetchRoutes();
    Discovery discovery = new Discovery(settings);
    discovery.each(
        children(current, List.of()), namespace -> explore(current, namespace, discovery));
    return discovery.listing();
  }

  private void explore(Routes routes, List<String> namespace, Discovery discovery) {
    if (discovery.wantsTablesOf(namespace)) {
      discovery.attempt(
          () ->
              api.eachListed(
                  token -> routes.tables(namespace, token),
                  "identifiers",
                  table -> discovery.add(namespace, table.path("name").asText())));
    }
    if (discovery.reachesBelow(namespace) && namespace.size() < DEEPEST_NAMESPACE) {
      discovery.attempt(
          () ->
              discovery.each(
                  children(routes, namespace), child -> explore(routes, child, discovery)));
    }
  }

  private Set<List<String>> children(Routes routes, List<String> parent) {
    Set<List<String>> children = new HashSet<>();
    api.eachListed(
        token -> routes.namespaces(parent, token),
        "namespaces",
        parent.isEmpty() ? Set.of() : NO_NESTING,
        namespace -> children.add(namespace.valueStream().map(JsonNode::asText).toList()));
    // Some servers ignore the parent, and would send the walk round in a circle.
    children.removeIf(
        child -> child.size() <= parent.size() || !child.subList(0, parent.size()).equals(parent));
    return children;
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags) {
    Routes current = routes();
    return Lookup.each(tables, table -> load(current, table, knownTags.get(table)));
  }

  private Lookup load(Routes routes, TableName table, @Nullable String knownTag) {
    Call call = routes.table(table);
    return api.send(
        TableReply.etagIn(knownTag)
            .map(etag -> call.withHeader("If-None-Match", etag))
            .orElse(call),
        reply -> new TableReply(reply, table, knownTag).lookup());
  }

  @Override
  public Storage storage(TableName table) {
    return storage.of(table);
  }

  @Override
  public void close() {
    api.close();
    storage.close();
  }
}
