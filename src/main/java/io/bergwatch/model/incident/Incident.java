package io.bergwatch.model.incident;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One thing that is, or was, wrong.
 *
 * @param id the same for the incident's whole life
 * @param table null when a whole catalog is concerned
 * @param since when the trouble began, which can be long before it was seen
 * @param preexisting whether it was already true when the table was first seen
 * @param engine what made the table's last commit, where known
 * @param sequence how many transitions it has had, the opening and those that a snooze kept from
 *     receivers included
 */
public record Incident(
    String id,
    IncidentKind kind,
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
    @Nullable Resolution resolution) {

  /** Why an incident ended. */
  @SchemaName("Incident.Resolution")
  public enum Resolution {
    /** A read showed that the condition is gone. */
    RECOVERED,
    /** An operator accepted the new state of things. */
    ACCEPTED,
    /** The configuration no longer covers the table or catalog, or no longer has the rule. */
    UNWATCHED,
    /** Another incident names the cause. */
    SUPERSEDED
  }

  /** The table's name, or the catalog's. */
  public String subject() {
    return table == null ? catalog : table.toString();
  }

  /** The page that explains the incident, below the service's address. */
  public String path() {
    String page =
        table == null
            ? "/incidents"
            : "/tables/" + URLEncoder.encode(table.toString(), UTF_8).replace("+", "%20");
    return page + "#incident-" + id;
  }

  public Routing routing() {
    return new Routing(severity, team, receivers, snoozedUntil != null);
  }
}
