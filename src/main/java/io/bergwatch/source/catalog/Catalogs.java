package io.bergwatch.source.catalog;

import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.catalog.jdbc.JdbcCatalog;
import io.bergwatch.source.catalog.metastore.GlueCatalog;
import io.bergwatch.source.catalog.metastore.HiveCatalog;
import io.bergwatch.source.catalog.rest.RestCatalog;
import io.bergwatch.source.catalog.unity.UnityCatalog;
import io.bergwatch.source.storage.Stores;
import io.bergwatch.support.secret.Secrets;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Opens a catalog of the configured type. */
public final class Catalogs {
  private static final List<String> TYPES =
      List.of("directory", "glue", "hive", "jdbc", "rest", "unity");

  private static Catalog directory(CatalogSettings settings, RequestGate gate) {
    if (settings.locations().isEmpty()) {
      settings.required("warehouse", "s3://bucket/path");
    }
    return new DirectoryCatalog(
        settings, new Stores(settings.properties(), settings.timeout()), gate);
  }

  /** The values of {@code type}, in alphabetical order. */
  public static Set<String> types() {
    return new TreeSet<>(TYPES);
  }

  /**
   * A catalog that connects on first use.
   *
   * @throws IllegalArgumentException as {@link #validate} does
   */
  public static Catalog open(CatalogSettings settings, RequestGate gate) {
    Secrets.registerAmong(settings.properties());
    UriValidator.check(settings.properties());
    String seconds = settings.properties().getOrDefault("client.assume-role.timeout-sec", "0");
    if (!seconds.matches("\\d{1,6}")) {
      throw new IllegalArgumentException(
          "client.assume-role.timeout-sec is invalid: write a number of seconds");
    }
    return switch (settings.type()) {
      case "directory" -> directory(settings, gate);
      case "glue" -> new GlueCatalog(settings, gate);
      case "hive" -> new HiveCatalog(settings, gate);
      case "jdbc" -> new JdbcCatalog(settings, gate);
      case "rest" -> new RestCatalog(settings, gate);
      case "unity" -> new UnityCatalog(settings, gate);
      default ->
          throw new IllegalArgumentException(
              "'%s' is not a type of catalog: use one of %s"
                  .formatted(settings.type(), String.join(", ", TYPES)));
    };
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
