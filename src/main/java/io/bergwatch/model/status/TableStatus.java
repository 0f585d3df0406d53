package io.bergwatch.model.status;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.incident.OpenIncidents;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Digest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a table stands.
 *
 * @param revision counts the polls that were applied
 * @param polledAt when the last of them began. A poll that finds nothing new is not reported.
 * @param policyDigest tells a poller whether the policy changed since
 * @param recheckAt the first poll that begins after this must be reported, whatever it finds
 * @param snoozedUntil the pattern snooze that the last poll knew of
 * @param refreshRequestedAt a poller that sees this change polls the table at once
 * @param facts the cursor; null until a read succeeds
 * @param signals as of the last whole read; null until there was one
 * @param schemaChanges how many of each kind there have been since first sight
 */
@JsonTypeName("table_status")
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
    @Nullable Signals signals,
    Map<SchemaChange.Kind, Long> schemaChanges,
    @Nullable Failure failure,
    @Nullable Instant droppedAt,
    OpenIncidents incidents)
    implements Status {

  public static String digest(Policy policy) {
    return Digest.of(Json.write(policy));
  }

  /** What the readers and the rules found odd. */
  public List<Warning> warnings() {
    return Stream.concat(
            Stream.ofNullable(facts).flatMap(known -> known.warnings().stream()),
            Stream.ofNullable(signals)
                .map(Signals::freshness)
                .filter(Objects::nonNull)
                .flatMap(freshness -> freshness.skew().stream()))
        .toList();
  }
}
