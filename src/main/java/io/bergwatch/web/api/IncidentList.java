package io.bergwatch.web.api;

import io.bergwatch.support.json.SchemaName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of incidents.
 *
 * @param next the cursor of the following page; null on the last
 * @param previous the cursor of the page before; null if that is the first, or there is none
 * @param total how many match, on all pages together
 */
@SchemaName("IncidentList")
public record IncidentList(
    List<IncidentReport> incidents,
    @Nullable String next,
    @Nullable String previous,
    int total,
    Facets facets) {}
