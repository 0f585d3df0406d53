package io.bergwatch.model.incident;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Text;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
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
 * @param snoozedUntil the latest end among {@code snoozes}
 * @param snoozes null if the first release wrote the incident; see {@link #snoozesAt}
 * @param openedAs the table's name when the incident opened, if it was renamed since
 * @param notifiedAt when an update last called for attention; null before the first
 * @param location the root of the table's files, where known
 * @param waiting whether its page is held back, because that of its cause stands for it. Left out
 *     if false.
 * @param impact null if no table is known to depend on its table
 * @param unknownFields what a later release added
 */
@SchemaName("Incident")
@RecordBuilder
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
    @Nullable Resolution resolution,
    @Nullable List<IncidentSnooze> snoozes,
    @Nullable TableName openedAs,
    @Nullable Instant notifiedAt,
    @Nullable String location,
    @Nullable Cause causedBy,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean waiting,
    @Nullable Impact impact,
    @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> unknownFields)
    implements IncidentBuilder.With {

  /** Why an incident ended. Like {@link IncidentKind}, it can be one of a later release. */
  @SchemaName("Incident.Resolution")
  public record Resolution(@JsonValue String code) {
    /** A read showed that the condition is gone. */
    public static final Resolution RECOVERED = new Resolution("recovered");

    /** An operator accepted the change. */
    public static final Resolution ACCEPTED = new Resolution("accepted");

    /** The configuration no longer covers the table or catalog, or no longer has the rule. */
    public static final Resolution UNWATCHED = new Resolution("unwatched");

    /** Another incident names the cause. */
    public static final Resolution SUPERSEDED = new Resolution("superseded");

    /** The table is as it was, and its new rule allows that. */
    public static final Resolution RULE_CHANGED = new Resolution("rule_changed");

    /**
     * The problem is too old to be watched: a table that is long gone, or a gap before the
     * lookback.
     */
    public static final Resolution EXPIRED = new Resolution("expired");

    /** Kafka lost the incident or its end. Only receivers get this; it is never on the topic. */
    public static final Resolution LOST = new Resolution("lost");

    public static final List<Resolution> ALL =
        List.of(RECOVERED, ACCEPTED, UNWATCHED, SUPERSEDED, RULE_CHANGED, EXPIRED, LOST);

    /** For people. */
    public String words() {
      if (equals(UNWATCHED)) {
        return "no longer watched";
      }
      if (equals(LOST)) {
        return "ended because its record on Kafka was lost";
      }
      return equals(SUPERSEDED) ? "replaced by another incident" : code.replace('_', ' ');
    }
  }

  /** The table's name, or the catalog's. */
  public String subject() {
    return table == null ? catalog : table.toString();
  }

  /** The page that explains the incident, below the service's address. */
  public String path() {
    String page = table == null ? "/incidents" : "/tables/" + Text.urlEncode(table.toString());
    return page + "#incident-" + id;
  }

  /** The snoozes that hold it at that time. One that the first release stored counts as its own. */
  public List<IncidentSnooze> snoozesAt(Instant now) {
    Stream<IncidentSnooze> all =
        snoozes == null
            ? Stream.ofNullable(snoozedUntil).map(until -> new IncidentSnooze(null, until, ""))
            : snoozes.stream();
    return all.filter(snooze -> snooze.until().isAfter(now)).toList();
  }

  /** Under the name that it opened with, which identifies its alert at a receiver. */
  public Incident asOpened() {
    return openedAs == null ? this : withTable(openedAs).withCatalog(openedAs.catalog());
  }

  public Routing routing() {
    return new Routing(severity, team, receivers, snoozedUntil != null, root(), waiting);
  }

  private @Nullable TableName root() {
    if (waiting) {
      return causedBy == null ? null : causedBy.table();
    }
    return impact == null || kind.equals(IncidentKind.SCHEMA_DRIFT) ? null : table;
  }
}
