package io.bergwatch.cli.backtest;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.freshness.FreshnessRule;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What would have fired for one table; as JSON, an entry of {@code backtest --json}.
 *
 * @param from the oldest commit that the metadata holds, where the replay began
 * @param judgesFreshness whether a freshness rule applies
 * @param rhythm what {@code max-age: auto} had learned by the end; null under any other rule
 * @param error why the table, or its Delta log, could not be read
 */
public record Backtest(
    TableName table,
    @Nullable Instant from,
    int commits,
    boolean judgesFreshness,
    @Nullable String rhythm,
    List<PastIncident> incidents,
    @Nullable Problem error) {

  /**
   * An incident that would have opened.
   *
   * @param summary as last sent to receivers while it was open
   */
  public record PastIncident(
      IncidentKind kind,
      Instant openedAt,
      @Nullable Instant resolvedAt,
      Severity severity,
      String summary) {}

  /** Replays the history that a scan has read. */
  public static Backtest of(TableResult result) {
    Observation observation = result.observation();
    List<Change> commits =
        result.changes().stream()
            .filter(
                change -> change instanceof Change.Commit || change instanceof Change.DeltaCommit)
            .toList();
    Policy policy = result.poll().policy();
    Failure failure = result.status().failure();
    return new Backtest(
        result.table(),
        commits.isEmpty() ? null : commits.get(0).at(),
        commits.size(),
        policy.rule(FreshnessRule.KEY) != null,
        result.learnedRhythm(),
        observation == null ? List.of() : incidents(Replay.of(result, observation)),
        failure == null ? null : failure.problem());
  }

  private static List<PastIncident> incidents(List<Transition> transitions) {
    Map<String, PastIncident> byId = new LinkedHashMap<>();
    for (Transition transition : transitions) {
      Incident incident = transition.incident();
      PastIncident sent =
          transition.step() == Transition.Step.RESOLVED ? byId.get(incident.id()) : null;
      byId.put(
          incident.id(),
          new PastIncident(
              incident.kind(),
              incident.openedAt(),
              incident.resolvedAt(),
              incident.severity(),
              sent == null ? incident.summary() : sent.summary()));
    }
    return List.copyOf(byId.values());
  }
}
