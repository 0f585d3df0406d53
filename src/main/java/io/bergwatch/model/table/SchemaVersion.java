package io.bergwatch.model.table;

import com.fasterxml.jackson.annotation.JsonTypeName;
import java.time.Instant;

/** The table took this schema. Readers report whole schemas; the rules work out what changed. */
@JsonTypeName("schema_version")
public record SchemaVersion(Instant at, TableSchema schema) implements HistoryEntry {}
