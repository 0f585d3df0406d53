package io.bergwatch.source.catalog.http;

import static java.util.Comparator.comparingInt;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.storage.ForwardingStorage;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.source.storage.Stores;
import io.bergwatch.support.Lazy;
import io.bergwatch.support.secret.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Storage that uses the credentials that a catalog vends. They are requested only when a remote
 * file is read, and are cached until shortly before they expire.
 */
public final class VendedStorage implements AutoCloseable {
  private static final Duration MAX_CACHE_AGE = Duration.ofHours(1);
  private static final int MAX_CACHED_TABLES = 20_000;

  /**
   * What a catalog vends for one table.
   *
   * @param byPrefix storage properties by location prefix. The longest matching prefix applies; if
   *     none matches, the catalog's own properties do.
   */
  public record Grant(Map<String, Map<String, String>> byPrefix, @Nullable Instant expiresAt) {
    public static final Grant NONE = new Grant(Map.of(), null);

    @Override
    public String toString() {
      return "credentials for " + byPrefix.keySet();
    }
  }

  private record Scope(String prefix, Map<String, String> properties, Storage storage) {}

  private record CachedGrant(List<Scope> longestFirst, Instant renewAt) {}

  private final Stores configured;
  private final Function<TableName, Grant> vend;
  private final Lazy<Cache<TableName, CachedGrant>> cache = new Lazy<>(VendedStorage::newCache);

  public VendedStorage(CatalogSettings settings, Function<TableName, Grant> vend) {
    this.configured = new Stores(settings.properties(), settings.timeout());
    this.vend = vend;
  }

  /** Makes no request by itself. */
  public Storage of(TableName table) {
    return new ForwardingStorage() {
      @Override
      public <T> T forward(String location, Function<Storage, T> request) {
        return read(table, location, request);
      }
    };
  }

  private <T> T read(TableName table, String location, Function<Storage, T> read) {
    if (!Stores.isRemote(location)) {
      return read.apply(configured);
    }
    try {
      return read.apply(storageFor(cachedGrant(table), Locations.normalize(location)));
    } catch (ReadException e) {
      // The credentials may have been revoked, or the table recreated at another location.
      if (e.problem().code() == Reason.UNAUTHENTICATED || e.problem().code() == Reason.DENIED) {
        cache.get().invalidate(table);
      }
      throw e;
    }
  }

  private Storage storageFor(CachedGrant cachedGrant, String location) {
    for (Scope scope : cachedGrant.longestFirst()) {
      if (location.startsWith(scope.prefix())) {
        Secrets.registerIssuedAmong(scope.properties());
        return scope.storage();
      }
    }
    return configured;
  }

  private CachedGrant cachedGrant(TableName table) {
    CachedGrant cachedGrant = cache.get().getIfPresent(table);
    if (cachedGrant == null || !Instant.now().isBefore(cachedGrant.renewAt())) {
      cachedGrant = toCachedGrant(vend.apply(table));
      cache.get().put(table, cachedGrant);
    }
    return cachedGrant;
  }

  private CachedGrant toCachedGrant(Grant grant) {
    List<Scope> scopes = new ArrayList<>();
    for (var entry : grant.byPrefix().entrySet()) {
      Map<String, String> properties = entry.getValue();
      scopes.add(
          new Scope(Locations.normalize(entry.getKey()), properties, configured.with(properties)));
    }
    scopes.sort(comparingInt(scope -> -scope.prefix().length()));
    Instant now = Instant.now();
    Duration lifetime =
        grant.expiresAt() == null ? MAX_CACHE_AGE : Duration.between(now, grant.expiresAt());
    return new CachedGrant(scopes, now.plus(lifetime.dividedBy(5).multipliedBy(4)));
  }

  private static Cache<TableName, CachedGrant> newCache() {
    return Caffeine.newBuilder()
        .maximumSize(MAX_CACHED_TABLES)
        .expireAfterWrite(MAX_CACHE_AGE)
        .executor(Runnable::run)
        .build();
  }

  @Override
  public void close() {
    configured.close();
  }
}
