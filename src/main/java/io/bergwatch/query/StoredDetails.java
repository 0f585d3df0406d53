package io.bergwatch.query;

import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.table.TableName;
import java.util.Optional;

/** The details of any table, as the topology last stored them. */
public interface StoredDetails {
  /** False shortly after a start, when a table that has details may seem to have none. */
  boolean caughtUp();

  /** Empty for an unknown table, and while Kafka does not answer. */
  Optional<TableDetails> of(TableName table);
}
