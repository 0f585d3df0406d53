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
import io.bergwatch.support.secret.Secrets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tables' files, read with the credentials that their catalog vends. Credentials are asked for only
 * when a remote file is really read, and are kept until shortly before they expire.
 */
public final class VendedStorage implements AutoCloseable {
  private static final Duration LONGEST_KEPT = Duration.ofHours(1);
  private static final int MOST_TABLES = 20_000;

  /**
   * What a catalog vends for one table.
   *
   * @param byPrefix storage properties by the start of the locations that they serve; the longest
   *     that fits applies, and with none the catalog's own properties do
   */
  public record Grant(Map<String, Map<String, String>> byPrefix, @Nullable Instant expiresAt) {
    public static final Grant NONE = new Grant(Map.of(), null);

    @Override
    public String toString() {
      return "credentials for " + byPrefix.keySet();
    }
  }

  private record Scope(String prefix, Map<String, String> properties, Storage storage) {}

  private record Access(List<Scope> longestFirst, Instant renewAt) {}

  private final Stores own;
  private final Function<TableName, Grant> vend;
  private @Nullable Cache<TableName, Access> kept;

  public VendedStorage(CatalogSettings settings, Function<TableName, Grant> vend) {
    this.own = new Stores(settings.properties(), settings.timeout());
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
      return read.apply(own);
    }
    try {
      return read.apply(storageFor(access(table), Locations.normalize(location)));
    } catch (ReadException e) {
      // They may have been revoked, or the table made anew in another place.
      if (e.problem().code() == Reason.UNAUTHENTICATED || e.problem().code() == Reason.DENIED) {
        kept().invalidate(table);
      }
      throw e;
    }
  }

  private Storage storageFor(Access access, String location) {
    for (Scope scope : access.longestFirst()) {
      if (location.startsWith(scope.prefix())) {
        Secrets.registerIssuedAmong(scope.properties());
        return scope.storage();
      }
    }
    return own;
  }

  private Access access(TableName table) {
    Access access = kept().getIfPresent(table);
    if (access == null || !Instant.now().isBefore(access.renewAt())) {
      access = accessWith(vend.apply(table));
      kept().put(table, access);
    }
    return access;
  }

  private Access accessWith(Grant grant) {
    List<Scope> scopes = new ArrayList<>();
    for (var entry : grant.byPrefix().entrySet()) {
      Map<String, String> properties = entry.getValue();
      scopes.add(new Scope(Locations.normalize(entry.getKey()), properties, own.with(properties)));
    }
    scopes.sort(comparingInt(scope -> -scope.prefix().length()));
    Instant now = Instant.now();
    Duration life =
        grant.expiresAt() == null ? LONGEST_KEPT : Duration.between(now, grant.expiresAt());
    return new Access(scopes, now.plus(life.dividedBy(5).multipliedBy(4)));
  }

  private synchronized Cache<TableName, Access> kept() {
    if (kept == null) {
      kept =
          Caffeine.newBuilder()
              .maximumSize(MOST_TABLES)
              .expireAfterWrite(LONGEST_KEPT)
              .executor(Runnable::run)
              .build();
    }
    return kept;
  }

  @Override
  public void close() {
    own.close();
  }
}
