package io.bergwatch.model.status;

import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.uniform.UniformLag;
import org.jspecify.annotations.Nullable;

/**
 * The three signals of a table.
 *
 * @param freshness null when neither Iceberg metadata nor a Delta log could be read
 * @param uniform null when the table has nothing to do with Delta
 * @param breakingChanges how many stand between the accepted schema and the current one
 */
public record Signals(
    @Nullable Freshness freshness, @Nullable UniformLag uniform, int breakingChanges) {}
