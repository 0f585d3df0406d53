package io.bergwatch.config;

import io.bergwatch.source.catalog.CatalogSettings;
import java.util.Set;
import java.util.function.Consumer;

/**
 * What only the catalog and receiver types know about their own settings. Each check throws {@link
 * IllegalArgumentException}, which becomes an error with the entry's line.
 */
public record TypeValidators(
    Set<String> catalogTypes,
    Consumer<CatalogSettings> catalog,
    Set<String> receiverTypes,
    Consumer<ReceiverSettings> receiver) {}
