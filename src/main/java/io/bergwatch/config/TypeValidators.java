package io.bergwatch.config;

import io.bergwatch.source.catalog.CatalogSettings;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Validates the settings that are specific to a catalog or receiver type. Each validator throws
 * {@link IllegalArgumentException}, which becomes an error with the entry's line.
 */
public record TypeValidators(
    Set<String> catalogTypes,
    Consumer<CatalogSettings> catalog,
    Set<String> receiverTypes,
    Consumer<ReceiverSettings> receiver) {}
