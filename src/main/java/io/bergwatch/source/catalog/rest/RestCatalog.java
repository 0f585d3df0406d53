package io.bergwatch.source.catalog.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.ListingBuilder;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.catalog.UriValidator;
import io.bergwatch.source.catalog.http.HttpApi;
import io.bergwatch.source.catalog.http.VendedStorage;
import io.bergwatch.source.storage.Storage;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An unchanged table costs one request, which is conditional if the server has ETags. Iceberg's own
 * client caches too few ETags for that, and parses more than the monitor needs.
 */
public final class RestCatalog implements Catalog {
  private static final int MAX_NAMESPACE_DEPTH = 32;

  /** The statuses that servers without nested namespaces return when asked for children. */
  private static final Set<Integer> NO_NESTING = Set.of(400, 406, 422, 501);

  private final CatalogSettings settings;
  private final String uri;
  private final HttpApi api;
  private final TableLoader loader;
  private final VendedStorage storage;
  private volatile @Nullable RestEndpoints endpoints;

  public RestCatalog(CatalogSettings settings, RequestGate gate) {
    this.settings = settings;
    this.uri =
        UriValidator.baseUrl(
            "uri", settings.required("uri", "https://catalog.example.com/api/catalog"));
    this.api =
        new HttpApi(settings, gate, new HttpApi.TokenDefaults(uri + "/v1/oauth/tokens", "catalog"));
    this.loader = new TableLoader(api, settings.properties());
    CredentialVending vending = new CredentialVending(api, loader, settings.properties());
    this.storage = new VendedStorage(settings, table -> vending.grant(endpoints(), table));
  }

  private RestEndpoints endpoints() {
    RestEndpoints known = endpoints;
    return known != null ? known : fetchEndpoints();
  }

  private RestEndpoints fetchEndpoints() {
    RestEndpoints fetched = RestEndpoints.fetch(api, uri, settings.properties());
    endpoints = fetched;
    return fetched;
  }

  @Override
  public Listing list() {
    // Fetched each time, because a recreated warehouse gets a new prefix.
    RestEndpoints current = fetchEndpoints();
    ListingBuilder listing = new ListingBuilder(settings);
    listing.each(
        children(current, List.of()), namespace -> listNamespace(current, namespace, listing));
    return listing.build();
  }

  private void listNamespace(
      RestEndpoints endpoints, List<String> namespace, ListingBuilder listing) {
    if (listing.mayHaveTablesIn(namespace)) {
      listing.tryList(
          () ->
              api.forEachElement(
                  token -> endpoints.tables(namespace, token),
                  "identifiers",
                  Set.of(),
                  table -> listing.add(namespace, table.path("name").asText())));
    }
    if (listing.mayHaveTablesBelow(namespace) && namespace.size() < MAX_NAMESPACE_DEPTH) {
      listing.tryList(
          () ->
              listing.each(
                  children(endpoints, namespace),
                  child -> listNamespace(endpoints, child, listing)));
    }
  }

  private Set<List<String>> children(RestEndpoints endpoints, List<String> parent) {
    Set<List<String>> children = new HashSet<>();
    api.forEachElement(
        token -> endpoints.namespaces(parent, token),
        "namespaces",
        parent.isEmpty() ? Set.of() : NO_NESTING,
        namespace -> children.add(namespace.valueStream().map(JsonNode::asText).toList()));
    // Some servers ignore the parent parameter, which would make the search loop.
    children.removeIf(
        child -> child.size() <= parent.size() || !child.subList(0, parent.size()).equals(parent));
    return children;
  }

  @Override
  public Map<TableName, Lookup> locate(List<TableName> tables, Map<TableName, String> knownTags) {
    RestEndpoints current = endpoints();
    return Lookup.each(
        tables, table -> loader.load(current.table(table), table, knownTags.get(table)));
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
