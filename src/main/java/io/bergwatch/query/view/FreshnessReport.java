package io.bergwatch.query.view;

import io.bergwatch.model.table.LastChange;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table's freshness. These names are released.
 *
 * @param verdict null when no rule applies
 * @param bound how far {@code lastDataChange} can be trusted
 * @param lagSeconds the age of the data; null while the table is out of sight
 */
@SchemaName("FreshnessReport")
public record FreshnessReport(
    @Nullable Verdict verdict,
    LastChange.Bound bound,
    @Nullable Instant lastDataChange,
    @Nullable Instant lastCommit,
    @Nullable Double lagSeconds,
    @Nullable Instant deadline) {

  public static FreshnessReport of(Freshness freshness, Instant now) {
    return new FreshnessReport(
        freshness.verdict(),
        freshness.data().claimed().bound(),
        freshness.data().claimed().time(),
        freshness.commit().claimed().time(),
        freshness.data().age(now).toMillis() / 1e3,
        freshness.deadline());
  }

  /** For a table whose last read no longer counts: the times stay, and fresh turns unknown. */
  public FreshnessReport outdated() {
    Verdict now = verdict == Verdict.FRESH ? Verdict.UNKNOWN : verdict;
    return new FreshnessReport(now, bound, lastDataChange, lastCommit, null, deadline);
  }
}
