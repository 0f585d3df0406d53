package io.bergwatch.model.status;

import io.bergwatch.model.table.TableName;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How a table came and went.
 *
 * @param appearedAt when it was first seen, if it was not there when its catalog was first watched
 * @param confirmedGone whether it has been missing for longer than a swap may take
 */
@RecordBuilder
public record Presence(
    @Nullable Instant appearedAt, @Nullable Successor successor, boolean confirmedGone)
    implements PresenceBuilder.With {

  public static final Presence NONE = new Presence(null, null, false);

  /** The table's new name, once its state has moved there. */
  public Optional<TableName> renamedTo() {
    return Optional.ofNullable(successor)
        .filter(found -> found.movedAt() != null)
        .map(Successor::table);
  }
}
