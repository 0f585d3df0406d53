package io.bergwatch.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.lineage.Attributions;
import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The last that is known of a table.
 *
 * @param revision counts the polls that were applied
 * @param polledAt when the last of them began. A poll that finds nothing new is not reported.
 * @param policyDigest tells a poller whether the policy changed since
 * @param recheckAt the first poll that begins after this must be reported, whatever it finds
 * @param snoozedUntil the pattern snooze that the last poll knew of
 * @param refreshRequestedAt a poller that sees this change polls the table at once
 * @param facts the cursor; null until a read succeeds
 * @param manifests how far they have been read; null if no rule asks about them
 * @param measurements each signal's, by its {@link Key}; null until a read was complete
 * @param findings what is wrong, whether or not an incident is open for it
 * @param unknownBecause why some signal cannot tell whether the table is healthy
 * @param schemaChanges how many of each kind there have been since first sight
 * @param droppedAt since when there has been no table of this name
 * @param presence null if there is nothing to say; see {@link #presenceOrNone}
 * @param attributions null if there is none; see {@link #attributionsOrNone}
 * @param unknownFields what a later release added
 */
@JsonTypeName("table_status")
@RecordBuilder
public record TableStatus(
    TableName table,
    long revision,
    Instant polledAt,
    String policyDigest,
    @Nullable String team,
    @Nullable Instant recheckAt,
    @Nullable Instant snoozedUntil,
    @Nullable Instant refreshRequestedAt,
    @Nullable TableFacts facts,
    @Nullable ManifestCursor manifests,
    @JsonProperty("signals") @JsonDeserialize(contentUsing = Key.Reader.class)
        @Nullable Map<String, Object> measurements,
    List<Finding> findings,
    @Nullable String unknownBecause,
    Map<SchemaChange.Kind, Long> schemaChanges,
    @Nullable Failure failure,
    @Nullable Instant droppedAt,
    @Nullable Presence presence,
    @Nullable Attributions attributions,
    OpenIncidents incidents,
    @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> unknownFields)
    implements Status, TableStatusBuilder.With {

  /** Every replica holds every status, so the collections are compact ones. */
  public TableStatus {
    measurements = measurements == null ? null : Key.copyOf(measurements);
    findings = List.copyOf(findings);
    unknownFields = Map.copyOf(unknownFields);
  }

  public <M> @Nullable M measurement(Key<M> key) {
    return key.in(measurements);
  }

  public Presence presenceOrNone() {
    return requireNonNullElse(presence, Presence.NONE);
  }

  public Attributions attributionsOrNone() {
    return requireNonNullElse(attributions, Attributions.NONE);
  }

  public Optional<Finding> finding(IncidentKind kind) {
    return findings.stream().filter(each -> each.kind().equals(kind)).findAny();
  }

  public @Nullable String tableId() {
    return facts == null ? null : facts.tableId();
  }

  public @Nullable IcebergFacts iceberg() {
    return facts == null ? null : facts.iceberg();
  }

  public Map<String, String> ruleProperties() {
    return facts == null ? Map.of() : facts.ruleProperties();
  }
}
