package io.bergwatch.model.incident;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Decides who is notified of an incident, and under which alert. It changes only in a transition,
 * which names the old one, so that a receiver can end an alert that the incident has left.
 *
 * @param root the table that it waits on; or its own, if others could wait on that
 */
@SchemaName("Routing")
public record Routing(
    Severity severity,
    @Nullable String team,
    List<String> receivers,
    boolean snoozed,
    @Nullable TableName root,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean waiting) {}
