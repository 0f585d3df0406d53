package io.bergwatch.source.delta;

import org.jspecify.annotations.Nullable;

/**
 * A {@code metaData} action, without the text of its schema.
 *
 * @param version at which it is known to have held
 * @param file where in the log it was found
 * @param schemaDigest null when no action was found, and the rest is assumed
 */
record TableMetadata(
    long version,
    @Nullable String file,
    @Nullable String tableId,
    boolean uniformEnabled,
    @Nullable String schemaDigest) {}
