package io.bergwatch.config;

import io.bergwatch.source.catalog.CatalogSettings;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The command line's settings. They act as a last rule for every table.
 *
 * @param catalogs those built from the locations given
 * @param webhook the address of a receiver that every table notifies, besides its own
 * @param uses whether the command uses a part of the file, such as {@code receivers.chat}. The
 *     secrets of the other parts need not be set.
 */
public record Flags(
    List<CatalogSettings> catalogs,
    @Nullable Duration pollInterval,
    @Nullable String maxAge,
    @Nullable Duration maxUniformLag,
    @Nullable String webhook,
    Predicate<String> uses) {

  public static final Predicate<String> EVERYTHING = part -> true;
  public static final Predicate<String> CATALOGS_ONLY = part -> part.startsWith("catalogs.");
  public static final Flags NONE = using(EVERYTHING);

  /** The name, and the type, of the receiver that {@code --webhook} makes. */
  static final String WEBHOOK = "webhook";

  public static Flags using(Predicate<String> uses) {
    return new Flags(List.of(), null, null, null, null, uses);
  }
}
