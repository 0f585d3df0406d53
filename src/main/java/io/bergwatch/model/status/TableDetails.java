package io.bergwatch.model.status;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.SchemaChange;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What only a table's own page, and the engine, need of it.
 *
 * @param pendingSchemaChanges made in Delta and not yet converted
 * @param commits the latest, oldest first; so are the lists that follow
 * @param otherChanges of schema, layout and lineage, kept apart so that commits cannot evict them
 * @param states what each signal remembers, by its {@link Key}
 * @param otherFields the schemas, which format version 1 keeps apart from the other states, and
 *     what a later release added
 */
@RecordBuilder
public record TableDetails(
    Policy policy,
    List<SchemaChange> pendingSchemaChanges,
    List<Change> commits,
    List<Change> otherChanges,
    List<Incident> resolvedIncidents,
    @JsonProperty("habits") @JsonDeserialize(contentUsing = Key.Reader.class)
        Map<String, Object> states,
    @JsonAnyGetter @JsonAnySetter @JsonDeserialize(contentUsing = Key.Reader.class)
        Map<String, Object> otherFields)
    implements TableDetailsBuilder.With {

  public TableDetails {
    states = Key.copyOf(states);
    otherFields = Key.copyOf(otherFields);
  }

  public <S> @Nullable S state(Key<S> key) {
    return key.in(isInStates(key) ? states : otherFields);
  }

  public <S> TableDetails withState(Key<S> key, @Nullable S state) {
    return isInStates(key)
        ? withStates(key.put(states, state))
        : withOtherFields(key.put(otherFields, state));
  }

  public static boolean isInStates(Key<?> key) {
    return !key.name().equals("schemas");
  }
}
