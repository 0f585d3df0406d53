package io.bergwatch.web.api;

import io.bergwatch.model.table.Warning;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;

/**
 * How bergwatch itself is doing.
 *
 * @param blindSpots why trouble could go unseen now; empty when all is in view
 * @param problems what else needs mending
 */
@SchemaName("MonitorReport")
public record MonitorReport(
    Instant now,
    int tables,
    int openIncidents,
    List<Warning> blindSpots,
    List<Warning> problems,
    List<CatalogReport> catalogs,
    List<ReceiverStatus> receivers) {}
