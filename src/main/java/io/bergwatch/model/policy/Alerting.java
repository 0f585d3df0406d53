package io.bergwatch.model.policy;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who is notified of an incident, and when.
 *
 * @param holdDown how long a condition must stay away before its incident resolves
 * @param maintenance while one of these lasts, no incident opens or escalates
 * @param repeat how often to remind of an incident that nobody has acknowledged. It is left out
 *     when null, so that {@link Policy#digest} stays as the first release computes it.
 */
@RecordBuilder
public record Alerting(
    @Nullable String team,
    Severity severity,
    @Nullable String runbook,
    List<String> receivers,
    Duration holdDown,
    List<MaintenanceWindow> maintenance,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Duration repeat) {

  public static final Alerting DEFAULT =
      new Alerting(null, Severity.WARNING, null, List.of(), Duration.ZERO, List.of(), null);
}
