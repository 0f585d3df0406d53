package io.bergwatch.web.api;

import io.bergwatch.model.event.Snooze;
import io.bergwatch.support.json.SchemaName;
import java.util.List;

/** The snoozes of patterns that are running now. */
@SchemaName("SnoozeList")
public record SnoozeList(List<Snooze> snoozes) {}
