package io.bergwatch.web.api;

import io.bergwatch.model.table.Warning;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;

/**
 * The health of bergwatch itself.
 *
 * @param blindSpots reasons why problems with tables could be missed now
 * @param problems other things to fix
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
