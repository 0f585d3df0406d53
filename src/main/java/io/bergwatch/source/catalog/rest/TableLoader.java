package io.bergwatch.source.catalog.rest;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.http.ApiRequest;
import io.bergwatch.source.catalog.http.HttpApi;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Loads a table for a poll, which needs no storage credentials. Lakekeeper vends them with every
 * load, at the cost of an STS call, unless the request says {@code client-managed}. Polaris rejects
 * that value. So it is sent only to a catalog that has tried to vend without being asked.
 */
final class TableLoader {
  private static final String CLIENT_MANAGED = "client-managed";

  private enum Vending {
    NOT_SEEN,
    DECLINED,
    CANNOT_BE_DECLINED
  }

  private final HttpApi api;
  private final AtomicReference<Vending> vending = new AtomicReference<>(Vending.NOT_SEEN);

  TableLoader(HttpApi api, Map<String, String> properties) {
    this.api = api;
    if (CLIENT_MANAGED.equals(properties.get("header." + HttpApi.DELEGATION))) {
      vending.set(Vending.DECLINED);
    }
  }

  /** The same request, with the header that declines credentials if this catalog needs it. */
  ApiRequest withoutVending(ApiRequest call) {
    return vending.get() == Vending.DECLINED
        ? call.withHeader(HttpApi.DELEGATION, CLIENT_MANAGED)
        : call;
  }

  Lookup load(ApiRequest plain, TableName table, @Nullable String knownTag) {
    ApiRequest call =
        LoadTableParser.etagIn(knownTag)
            .map(etag -> plain.withHeader("If-None-Match", etag))
            .orElse(plain);
    // Each repeat moves on to a later state, so there are at most two.
    return attempt(call, table, knownTag).orElseGet(() -> load(plain, table, knownTag));
  }

  /** Empty if the request must be made again, with or without the header. */
  private Optional<Lookup> attempt(ApiRequest plain, TableName table, @Nullable String knownTag) {
    Vending before = vending.get();
    return api.send(
        withoutVending(plain),
        response -> {
          if (before == Vending.NOT_SEEN && response.isRejectedWith(Set.of(412))) {
            vending.compareAndSet(before, Vending.DECLINED);
            return Optional.empty();
          }
          if (before == Vending.DECLINED
              && response.status() == 400
              && response.errorMessage().matches("(?is).*(delegation|client-managed).*")) {
            vending.set(Vending.CANNOT_BE_DECLINED);
            return Optional.empty();
          }
          LoadTableParser parser = new LoadTableParser(response, table, knownTag);
          Lookup lookup = parser.lookup();
          if (parser.hasCredentials()) {
            vending.compareAndSet(Vending.NOT_SEEN, Vending.DECLINED);
          }
          return Optional.of(lookup);
        });
  }
}
