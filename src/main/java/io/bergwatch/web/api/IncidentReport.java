package io.bergwatch.web.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.pipeline.notify.Delivery;
import io.bergwatch.support.json.SchemaName;
import java.util.List;

/** An incident as a webhook gets it, and the delivery of its last transition to each receiver. */
@SchemaName("IncidentReport")
public record IncidentReport(@JsonUnwrapped IncidentView incident, List<Delivery> deliveries) {}
