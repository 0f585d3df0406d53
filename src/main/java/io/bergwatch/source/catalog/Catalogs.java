package io.bergwatch.source.catalog;

import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.catalog.glue.GlueCatalog;
import io.bergwatch.source.catalog.hive.HiveCatalog;
import io.bergwatch.source.catalog.jdbc.JdbcCatalog;
import io.bergwatch.source.catalog.rest.RestCatalog;
import io.bergwatch.source.catalog.unity.UnityCatalog;
import io.bergwatch.source.storage.Stores;
import io.bergwatch.support.secret.Secrets;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Opens a catalog of the configured type. */
public final class Catalogs {
  /** Opening does no I/O, and rejects invalid settings. */
  private interface Factory {
    Catalog open(CatalogSettings settings, RequestGate gate);
  }

  // Lambdas, unlike constructor references, load a type's client library only when it is used.
  private static final Map<String, Factory> FACTORIES =
      Map.ofEntries(
          Map.entry("directory", Catalogs::directory),
          Map.entry("glue", (settings, gate) -> new GlueCatalog(settings, gate)),
          Map.entry("hive", (settings, gate) -> new HiveCatalog(settings, gate)),
          Map.entry("jdbc", (settings, gate) -> new JdbcCatalog(settings, gate)),
          Map.entry("rest", (settings, gate) -> new RestCatalog(settings, gate)),
          Map.entry("unity", (settings, gate) -> new UnityCatalog(settings, gate)));

  private Catalogs() {}

  private static Catalog directory(CatalogSettings settings, RequestGate gate) {
    if (settings.locations().isEmpty()) {
      settings.required("warehouse", "s3://bucket/path");
    }
    return new DirectoryCatalog(
        settings, new Stores(settings.properties(), settings.timeout()), gate);
  }

  /** The values of {@code type}, in alphabetical order. */
  public static Set<String> types() {
    return Collections.unmodifiableSet(new TreeSet<>(FACTORIES.keySet()));
  }

  /**
   * A catalog that connects on first use.
   *
   * @throws IllegalArgumentException as {@link #validate} does
   */
  public static Catalog open(CatalogSettings settings, RequestGate gate) {
    Secrets.registerAmong(settings.properties());
    Factory factory = FACTORIES.get(settings.type());
    if (factory == null) {
      throw new IllegalArgumentException(
          "'%s' is not a type of catalog: use one of %s"
              .formatted(settings.type(), String.join(", ", types())));
    }
    UriValidator.check(settings.properties());
    String seconds = settings.properties().getOrDefault("client.assume-role.timeout-sec", "0");
    if (!seconds.matches("\\d{1,6}")) {
      throw new IllegalArgumentException(
          "client.assume-role.timeout-sec is invalid: write a number of seconds");
    }
    return factory.open(settings, gate);
  }

  /**
   * Checks the settings without connecting.
   *
   * @throws IllegalArgumentException with the cause and the remedy
   */
  public static void validate(CatalogSettings settings) {
    open(settings, () -> {}).close();
  }
}
