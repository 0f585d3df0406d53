package io.bergwatch.web.api;

import io.bergwatch.json.SchemaName;
import io.bergwatch.status.Condition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A page of tables.
 *
 * @param next the cursor of the following page; null on the last
 * @param total how many match, on all pages together
 * @param states how many would match in each state, whichever state was asked for
 */
@SchemaName("TableList")
public record TableList(
    List<TableSummary> tables,
    @Nullable String next,
    int total,
    Map<Condition, Integer> states,
    Facets facets) {}
