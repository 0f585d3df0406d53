package io.bergwatch.web.api;

import io.bergwatch.event.Snooze;
import io.bergwatch.json.SchemaName;
import java.util.List;

/** The snoozes of patterns that are running now. */
@SchemaName("SnoozeList")
public record SnoozeList(List<Snooze> snoozes) {}
