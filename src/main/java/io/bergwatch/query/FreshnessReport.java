package io.bergwatch.query;

import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table's freshness. The field names are public API.
 *
 * @param verdict null when no rule applies
 * @param bound how far {@code lastDataChange} can be trusted
 * @param lastLoad the last commit that added rows, or an upper bound for it
 * @param lagSeconds the age of the data; null while the table is not being read
 */
@SchemaName("FreshnessReport")
public record FreshnessReport(
    @Nullable Verdict verdict,
    LastChange.Bound bound,
    @Nullable Instant lastDataChange,
    @Nullable Instant lastLoad,
    @Nullable Instant lastCommit,
    @Nullable Double lagSeconds,
    @Nullable Instant deadline) {

  /** Null for a table with no measurement. If its last read is not current, it is not fresh. */
  public static @Nullable FreshnessReport of(TableStatus table, boolean current, Instant now) {
    Freshness freshness = table.measurement(Freshness.KEY);
    if (freshness == null) {
      return null;
    }
    boolean valid = current && freshness.verdictAt(now) == freshness.verdict();
    return new FreshnessReport(
        !valid && freshness.verdict() == Verdict.FRESH ? Verdict.UNKNOWN : freshness.verdict(),
        freshness.data().claimed().bound(),
        freshness.data().claimed().time(),
        freshness.reading(FreshnessClock.LOAD).claimed().time(),
        freshness.commit().claimed().time(),
        current ? freshness.data().age(now).toMillis() / 1e3 : null,
        freshness.deadline());
  }
}
