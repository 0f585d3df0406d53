package io.bergwatch.web.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.bergwatch.config.Explanation;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.query.upkeep.Advice;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything known about a table. The history is fetched from Kafka; if that fails, all fields from
 * {@code rhythm} on are null. Lists are oldest first.
 *
 * @param remedy what to do about its state, if anything
 * @param reportedAt the last poll that found a change; other polls are not recorded
 * @param activity the last changes that Iceberg readers see, and the commits since
 * @param deltaActivity the same as Delta readers see them; null without a readable Delta log
 * @param rule every setting in force, and where it comes from
 * @param advice suggested maintenance, which never opens an incident
 * @param upstream the tables that it reads directly
 * @param downstream the tables that read it directly
 * @param rhythm its learned load schedule, in words
 * @param schema parents before their children; empty for a table with no Iceberg metadata
 * @param schemaChanges as in {@code check --json}; {@code changes} has their times
 * @param unacceptedChanges the breaking ones between the accepted schema and the current one
 * @param changes of schema, layout and lineage
 */
@SchemaName("TableProfile")
public record TableProfile(
    @JsonUnwrapped TableSummary summary,
    @Nullable String remedy,
    Instant reportedAt,
    @Nullable Activity activity,
    @Nullable Activity deltaActivity,
    @Nullable Layout layout,
    List<IncidentReport> incidents,
    List<Explanation.Entry> rule,
    List<Advice> advice,
    List<TableName> upstream,
    List<TableName> downstream,
    @Nullable String rhythm,
    @Nullable List<Field> schema,
    @Nullable List<SchemaChange> schemaChanges,
    @Nullable List<SchemaChange> unacceptedChanges,
    @Nullable List<Change> commits,
    @Nullable List<Change> changes) {

  /** A column of the current schema, with its raw names from the root down, joined by dots. */
  @SchemaName("TableProfile.Field")
  public record Field(@JsonUnwrapped Column column, String path) {}

  /** How the table is laid out, and how large it is. */
  @SchemaName("TableProfile.Layout")
  public record Layout(
      String branch,
      @Nullable String tableUuid,
      String partitionSpec,
      String sortOrder,
      @JsonUnwrapped TableSize size) {}
}
