package io.bergwatch.model.table;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a table after a read, apart from its schemas. It is small, and it is the
 * cursor too: the next read starts from here.
 *
 * @param tag the catalog's mark of this state (an ETag, a pointer); null forces a full read
 * @param branch the branch that the facts are about
 * @param iceberg null for a Delta table that has no Iceberg metadata
 * @param delta null when the table has nothing to do with Delta
 */
public record TableFacts(
    @Nullable String tag,
    String branch,
    @Nullable IcebergFacts iceberg,
    @Nullable DeltaFacts delta,
    List<Warning> warnings) {

  /** What identifies the table under any name. A converter may change Iceberg's id at any time. */
  public @Nullable String tableId() {
    DeltaFacts lastRead = delta == null || delta.log() != null ? delta : delta.lastRead();
    if (lastRead != null && lastRead.log() != null && lastRead.log().tableId() != null) {
      return lastRead.log().tableId();
    }
    return iceberg == null ? null : iceberg.tableUuid();
  }

  /** The same facts, from which the next poll must load the table's metadata. */
  public TableFacts withoutTag() {
    return new TableFacts(null, branch, iceberg, delta, warnings);
  }

  /** Null unless there is a Delta log, and it could be read. */
  public DeltaFacts.@Nullable Log deltaLog() {
    return delta == null ? null : delta.log();
  }

  /** Why the Delta log cannot be read, if it cannot and the table's signals depend on it. */
  public @Nullable Problem deltaProblem(ReadScope scope) {
    return delta != null && (scope.watchesDelta() || iceberg == null) ? delta.problem() : null;
  }

  /** Empty if they are not known. */
  public Map<String, String> ruleProperties() {
    return iceberg == null || iceberg.ruleProperties() == null
        ? Map.of()
        : iceberg.ruleProperties();
  }
}
