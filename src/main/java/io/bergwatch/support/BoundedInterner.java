package io.bergwatch.support;

import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Replaces an immutable value with an equal one that it saw lately, so that one copy stays in
 * memory. Its size is fixed: a value that occurs once costs nothing, and is soon forgotten.
 */
public final class BoundedInterner {
  private static final int SLOTS = 1 << 13;

  private final AtomicReferenceArray<@Nullable Object> recent = new AtomicReferenceArray<>(SLOTS);

  @SuppressWarnings("unchecked") // The result has the class of the argument.
  public <T> T intern(T value) {
    int slot = value.hashCode() & (SLOTS - 1);
    Object seen = recent.get(slot);
    if (seen != null && seen.getClass() == value.getClass() && seen.equals(value)) {
      return (T) seen;
    }
    recent.lazySet(slot, value);
    return value;
  }
}
