package io.bergwatch.source.catalog.rest;

import static java.util.Comparator.naturalOrder;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.http.Call;
import io.bergwatch.source.catalog.http.HttpApi;
import io.bergwatch.source.catalog.http.Reply;
import io.bergwatch.source.catalog.http.VendedStorage;
import io.bergwatch.source.storage.Stores;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Asks a REST catalog how to reach a table's files. */
final class Vending {
  /**
   * A server may say where its store is and how to sign in, but not name classes to load. Remote
   * signing is left out too: the catalog's own storage credentials serve in its place.
   */
  private static final Pattern STORAGE_PROPERTY =
      Pattern.compile(
          "client\\.region|s3\\.(access-key-id|secret-access-key|session-token.*|endpoint|region|path-style-access)"
              + "|adls\\.(sas-token.*|token|connection-string\\..+)");

  private final HttpApi api;
  private final Map<String, String> own;
  private final boolean wantsCredentials;

  Vending(HttpApi api, Map<String, String> properties) {
    this.api = api;
    this.own = properties;
    String asked = properties.get("header." + HttpApi.DELEGATION);
    this.wantsCredentials =
        asked == null ? !Stores.haveCredentials(properties) : asked.contains("vended-credentials");
  }

  VendedStorage.Grant grant(Routes routes, TableName table) {
    Call call = routes.table(table).withQuery("snapshots", "refs");
    if (wantsCredentials) {
      // A catalog that cannot vend, or not to this user, refuses the whole request.
      Optional<JsonNode> vended =
          api.send(
              call.withHeader(HttpApi.DELEGATION, "vended-credentials"),
              reply ->
                  reply.declines(Set.of(400, 403, 406, 422))
                      ? Optional.empty()
                      : Optional.of(reply.json()));
      if (vended.isPresent()) {
        return grant(routes, vended.get());
      }
    }
    return grant(routes, api.send(call, Reply::json));
  }

  private VendedStorage.Grant grant(Routes routes, JsonNode loaded) {
    Map<String, String> common = new HashMap<>(routes.properties());
    // Or the catalog's own session token would be sent with a vended key.
    common.entrySet().removeAll(own.entrySet());
    common.putAll(Reply.texts(loaded.path("config")));
    Map<String, Map<String, String>> byPrefix = new HashMap<>(Map.of("", common));
    for (JsonNode credential : loaded.path("storage-credentials")) {
      Map<String, String> properties = new HashMap<>(common);
      properties.putAll(Reply.texts(credential.path("config")));
      byPrefix.put(credential.path("prefix").asText(), properties);
    }
    Instant expiresAt =
        byPrefix.values().stream().flatMap(Vending::expiries).min(naturalOrder()).orElse(null);
    for (Map<String, String> properties : byPrefix.values()) {
      properties.keySet().removeIf(STORAGE_PROPERTY.asMatchPredicate().negate());
    }
    return new VendedStorage.Grant(byPrefix, expiresAt);
  }

  private static Stream<Instant> expiries(Map<String, String> properties) {
    return properties.entrySet().stream()
        .filter(
            entry ->
                entry.getKey().contains("expires-at-ms")
                    || entry.getKey().equals("expiration-time"))
        .filter(entry -> entry.getValue().matches("\\d{1,15}"))
        .map(entry -> Instant.ofEpochMilli(Long.parseLong(entry.getValue())));
  }
}
