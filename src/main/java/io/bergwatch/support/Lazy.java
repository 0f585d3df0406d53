package io.bergwatch.support;

import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is created on first use. If creating it fails, the next use tries again. */
public final class Lazy<T> {
  private final Supplier<T> create;
  private @Nullable T value;

  public Lazy(Supplier<T> create) {
    this.create = create;
  }

  public synchronized T get() {
    if (value == null) {
      value = create.get();
    }
    return value;
  }

  public synchronized void ifCreated(Consumer<T> action) {
    if (value != null) {
      action.accept(value);
    }
  }
}
