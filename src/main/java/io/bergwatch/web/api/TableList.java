package io.bergwatch.web.api;

import io.bergwatch.query.TableState;
import io.bergwatch.support.json.SchemaName;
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
    Map<TableState, Integer> states,
    Facets facets) {}
