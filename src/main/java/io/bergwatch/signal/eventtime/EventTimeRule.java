package io.bergwatch.signal.eventtime;

import io.bergwatch.model.Key;
import io.bergwatch.model.manifest.CalendarPeriod;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.policy.Schedule;
import io.bergwatch.signal.ManifestView;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * How new a table's rows must be, and which periods must have some.
 *
 * @param column null to go by the watermark
 * @param maxAge null for no verdict, and with {@code auto}
 * @param days fires at the start of each day that must have data
 * @param settle how long rows get to come back after a commit that only deleted
 */
public record EventTimeRule(
    ManifestQuery.@Nullable TimeColumn column,
    @Nullable Duration maxAge,
    boolean auto,
    @Nullable Duration criticalAfter,
    Schedule days,
    Duration settle) {
  public static final Key<EventTimeRule> KEY = new Key<>("event-time", EventTimeRule.class);

  boolean hasLimit() {
    return auto || maxAge != null;
  }

  /** Null if the rule looks for no gaps. */
  @Nullable CalendarPeriod period() {
    return column == null ? null : column.period();
  }

  /** Whether a job that deletes and then loads may be between its two commits. */
  boolean isSettling(ManifestView manifests) {
    Instant since = manifests.facts().deletingSince();
    return since != null && !settle.isZero() && !manifests.heldAfter(since.plus(settle));
  }

  /** {@code events within 6 h}; null if it sets no limit. */
  public @Nullable String limitInWords() {
    return auto
        ? "events within their usual delay"
        : maxAge == null ? null : "events within " + Text.span(maxAge);
  }
}
