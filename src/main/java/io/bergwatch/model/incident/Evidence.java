package io.bergwatch.model.incident;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonTypeId;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.secret.Secrets;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The facts behind a finding. Signals add their own types, each with a {@link JsonTypeName}. */
@SchemaName("Evidence")
@JsonTypeInfo(
    use = JsonTypeInfo.Id.NAME,
    property = "type",
    visible = true,
    defaultImpl = Evidence.Unknown.class)
public interface Evidence {
  /** Whether receivers are told when it changes. A lag that only grows is not worth a message. */
  default boolean changeIsNews() {
    return false;
  }

  /**
   * False if only a change to the table or to the configuration can end its incident, whatever its
   * kind.
   */
  default boolean canBeAccepted() {
    return true;
  }

  default boolean isNewsSince(Evidence earlier) {
    return changeIsNews() && !equals(earlier);
  }

  /** Of {@code dropped}. */
  @JsonTypeName("last_seen")
  @SchemaName("Evidence.LastSeen")
  record LastSeen(@Nullable String metadataLocation) implements Evidence {
    public LastSeen {
      metadataLocation = metadataLocation == null ? null : Secrets.redact(metadataLocation);
    }
  }

  /** Of {@code dropped}, for a table that a rule requires and that has not been seen. */
  @JsonTypeName("never_seen")
  @SchemaName("Evidence.NeverSeen")
  record NeverSeen(Instant requiredSince) implements Evidence {
    @Override
    public boolean canBeAccepted() {
      return false;
    }
  }

  /**
   * Of {@code stale}, for a table that missed no deadline of its own, but made others miss theirs.
   */
  @JsonTypeName("starved_tables")
  @SchemaName("Evidence.StarvedTables")
  record StarvedTables(Instant lastLoad, Instant firstMissedDeadline) implements Evidence {}

  /** Of {@code renamed}. */
  @JsonTypeName("new_name")
  @SchemaName("Evidence.NewName")
  record NewName(TableName table) implements Evidence {}

  /** Of {@code unreadable} and {@code catalog_unreachable}. */
  @JsonTypeName("failed_reads")
  @SchemaName("Evidence.FailedReads")
  record FailedReads(Reason code, String message, int tables) implements Evidence {}

  /** Of {@code unobserved}. */
  @JsonTypeName("overdue_polls")
  @SchemaName("Evidence.OverduePolls")
  record OverduePolls(int tables) implements Evidence {}

  /** A type from a later release, which is passed on as it came. */
  record Unknown(
      @JsonTypeId String type, @JsonAnyGetter @JsonAnySetter Map<String, JsonNode> fields)
      implements Evidence {}
}
