package io.bergwatch.model.incident;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An incident as other programs get it, from a webhook or the API. These names are released.
 *
 * @param openedAs the table's name when the incident opened, if it was renamed since
 * @param url the page that explains it
 */
public record IncidentView(
    String id,
    IncidentKind kind,
    State state,
    @Nullable TableName table,
    String catalog,
    Severity severity,
    String summary,
    Evidence evidence,
    Instant since,
    Instant openedAt,
    boolean preexisting,
    @Nullable String engine,
    @Nullable String team,
    @Nullable String runbook,
    List<String> receivers,
    int sequence,
    @Nullable Instant acknowledgedAt,
    @Nullable Instant snoozedUntil,
    List<Action> actions,
    @Nullable Instant resolvedAt,
    Incident.@Nullable Resolution resolution,
    String url,
    @Nullable TableName openedAs,
    @Nullable Cause causedBy,
    boolean waiting,
    @Nullable Impact impact,
    @JsonAnyGetter Map<String, JsonNode> unknownFields) {

  /** If several states apply, the one declared last is reported. */
  @SchemaName("IncidentView.State")
  public enum State {
    OPEN,
    ACKNOWLEDGED,
    SNOOZED,
    RESOLVED;

    public static State of(Incident incident) {
      if (incident.resolvedAt() != null) {
        return RESOLVED;
      }
      if (incident.snoozedUntil() != null) {
        return SNOOZED;
      }
      return incident.acknowledgedAt() == null ? OPEN : ACKNOWLEDGED;
    }
  }

  /** The service's address has no slash at its end. */
  public static IncidentView of(Incident incident, String baseUrl) {
    return new IncidentView(
        incident.id(),
        incident.kind(),
        State.of(incident),
        incident.table(),
        incident.catalog(),
        incident.severity(),
        incident.summary(),
        incident.evidence(),
        incident.since(),
        incident.openedAt(),
        incident.preexisting(),
        incident.engine(),
        incident.team(),
        incident.runbook(),
        incident.receivers(),
        incident.sequence(),
        incident.acknowledgedAt(),
        incident.snoozedUntil(),
        incident.actions(),
        incident.resolvedAt(),
        incident.resolution(),
        baseUrl + incident.path(),
        incident.openedAs(),
        incident.causedBy(),
        incident.waiting(),
        incident.impact(),
        incident.unknownFields());
  }
}
