package io.bergwatch.event;

import io.bergwatch.json.SchemaName;
import io.bergwatch.table.TablePattern;
import java.time.Instant;

/** No incident opens or escalates for the tables that match, until that time. */
@SchemaName("Snooze")
public record Snooze(TablePattern pattern, Instant at, Instant until, String note) {}
