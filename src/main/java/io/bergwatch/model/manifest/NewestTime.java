package io.bergwatch.model.manifest;

import io.bergwatch.support.json.SchemaName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What manifests prove about the newest event time among some rows.
 *
 * @param atMost no live row is newer
 * @param atLeast some live row is at least this new; null if none provably is
 */
public record NewestTime(Bound bound, Instant atMost, @Nullable Instant atLeast) {
  /** The most precise first. */
  @SchemaName("EventTimeBound")
  public enum Bound {
    /** A live row has exactly the time {@code atMost}. */
    EXACT,
    AT_MOST,
    /** A file has no usable bounds, so {@code atMost} only follows from when it was committed. */
    UNKNOWN
  }

  /** The time to show; null if it is unknown. */
  public @Nullable Instant latest() {
    return bound == Bound.UNKNOWN ? null : atMost;
  }

  /** For the rows of both together. */
  public NewestTime with(NewestTime other) {
    int order = atMost.compareTo(other.atMost);
    NewestTime newer =
        order > 0 || (order == 0 && bound.compareTo(other.bound) <= 0) ? this : other;
    boolean ownIsLater =
        atLeast != null && (other.atLeast == null || atLeast.isAfter(other.atLeast));
    return new NewestTime(newer.bound, newer.atMost, ownIsLater ? atLeast : other.atLeast);
  }

  /** For a part of these rows, which may be none of them. */
  public NewestTime withoutProof() {
    return new NewestTime(bound == Bound.EXACT ? Bound.AT_MOST : bound, atMost, null);
  }
}
