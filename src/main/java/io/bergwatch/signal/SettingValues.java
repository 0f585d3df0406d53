package io.bergwatch.signal;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The values that one rule sets, or that several set together. */
public final class SettingValues {
  private final Map<Setting<?>, Object> values = new HashMap<>();

  @SuppressWarnings("unchecked") // Only put adds values, and it checks their type.
  public <T> Optional<T> get(Setting<T> setting) {
    return Optional.ofNullable((T) values.get(setting));
  }

  public boolean has(Setting<?> setting) {
    return values.containsKey(setting);
  }

  public <T> SettingValues put(Setting<T> setting, T value) {
    values.put(setting, value);
    return this;
  }

  /** Takes the other's values of these settings, where it has one. */
  public SettingValues copy(SettingValues other, Setting<?>... settings) {
    Stream.of(settings)
        .forEach(each -> other.get(each).ifPresent(value -> values.put(each, value)));
    return this;
  }

  public void remove(Setting<?>... settings) {
    Stream.of(settings).forEach(values::remove);
  }
}
