package io.bergwatch.model.incident;

import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something that an operator did, kept with the incident or table that it was done to. */
@SchemaName("Action")
public record Action(Kind kind, Instant at, String note, @Nullable Instant until) {

  /** {@code until} belongs to a snooze alone. */
  @SchemaName("Action.Kind")
  public enum Kind {
    ACKNOWLEDGE,
    SNOOZE,
    ACCEPT
  }
}
