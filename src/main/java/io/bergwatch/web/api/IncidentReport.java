package io.bergwatch.web.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.bergwatch.model.incident.IncidentSnooze;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.pipeline.notify.Delivery;
import io.bergwatch.support.json.SchemaName;
import java.util.List;

/**
 * An incident as a webhook gets it, the delivery of its last step to each receiver, and the snoozes
 * that hold it.
 */
@SchemaName("IncidentReport")
public record IncidentReport(
    @JsonUnwrapped IncidentView incident,
    List<Delivery> deliveries,
    List<IncidentSnooze> snoozes) {}
