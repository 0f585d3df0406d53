package io.bergwatch.config;

import io.bergwatch.source.catalog.CatalogSettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The command line's settings. They act as a last rule for every table.
 *
 * @param catalogs those built from the locations given
 * @param webhook the address of a receiver that every table notifies, besides its own
 */
public record Flags(
    List<CatalogSettings> catalogs,
    @Nullable Duration pollInterval,
    @Nullable String maxAge,
    @Nullable Duration maxUniformLag,
    @Nullable String webhook) {

  public static final Flags NONE = new Flags(List.of(), null, null, null, null);

  /** The name, and the type, of the receiver that {@code --webhook} makes. */
  static final String WEBHOOK = "webhook";
}
