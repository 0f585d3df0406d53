package io.bergwatch.model.table;

import io.soabase.recordbuilder.core.RecordBuilder;
import org.jspecify.annotations.Nullable;

/**
 * One field of a schema, at any depth.
 *
 * @param parentId null at the root
 * @param name the raw name; {@code element}, {@code key} or {@code value} inside a list or map
 * @param type as Iceberg spells it, or just {@code struct}, {@code list} or {@code map}
 * @param doc shortened when long, in a way that still tells two texts apart; so are the defaults
 * @param initialDefault what rows written before the column existed read as
 * @param writeDefault what writers store when they are given no value
 */
@RecordBuilder
public record Column(
    int id,
    @Nullable Integer parentId,
    String name,
    String type,
    boolean required,
    boolean identifier,
    @Nullable String doc,
    @Nullable String initialDefault,
    @Nullable String writeDefault)
    implements ColumnBuilder.With {}
