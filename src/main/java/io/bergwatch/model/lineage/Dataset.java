package io.bergwatch.model.lineage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a job reads or writes, as OpenLineage or dbt names it. It need not be a watched table.
 *
 * @param id tells datasets apart, and is shown for one that matches no table
 * @param location of its files, if it has any
 * @param names such as {@code lake.sales.orders} or {@code sales.orders}, the most specific first
 */
public record Dataset(String id, @Nullable String location, List<String> names) {}
