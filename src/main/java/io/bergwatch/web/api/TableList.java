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
 * @param previous the cursor of the page before; null if that is the first, or there is none
 * @param total how many match, on all pages together
 * @param matching how many would match if no state were asked for
 * @param states how many would match in each state. A table counts under each of its findings.
 */
@SchemaName("TableList")
public record TableList(
    List<TableSummary> tables,
    @Nullable String next,
    @Nullable String previous,
    int total,
    int matching,
    Map<TableState, Integer> states,
    Facets facets) {}
