package io.bergwatch.model.event;

import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;

/**
 * An operator's announcement: until that time, a schema change, a drop or a rename of the tables
 * that match is intended, and opens no incident.
 *
 * @param tables how many tables matched when it was made
 */
@SchemaName("ExpectedChange")
public record ExpectedChange(
    TablePattern pattern, Instant at, Instant until, String note, int tables) {
  public boolean covers(Instant time) {
    return !time.isBefore(at) && time.isBefore(until);
  }
}
