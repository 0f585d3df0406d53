package io.bergwatch.model.event;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;

/** No incident opens or escalates for the tables that match, until that time. */
@SchemaName("Snooze")
public record Snooze(TablePattern pattern, Instant at, Instant until, String note) {}
