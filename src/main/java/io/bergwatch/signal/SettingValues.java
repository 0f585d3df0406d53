package io.bergwatch.signal;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values that one rule sets, or that several set together. */
public final class SettingValues {
  private final Map<Setting<?>, @Nullable Object> values = new HashMap<>();

  @SuppressWarnings("unchecked") // A value is only ever stored under a setting of its type.
  public <T> Optional<T> get(Setting<T> setting) {
    return Optional.ofNullable((T) values.get(setting));
  }

  /** The value of a setting that has a default. */
  public <T> T getOrDefault(Setting<T> setting) {
    return get(setting).orElseGet(() -> requireNonNull(setting.defaultValue()));
  }

  public boolean has(Setting<?> setting) {
    return values.get(setting) != null;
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

  /** Takes the other's values of these settings, or else their defaults. */
  public SettingValues copyOrDefault(SettingValues other, List<Setting<?>> settings) {
    for (Setting<?> each : settings) {
      values.put(each, other.has(each) ? other.values.get(each) : each.defaultValue());
    }
    return this;
  }

  public void remove(Setting<?>... settings) {
    Stream.of(settings).forEach(values::remove);
  }
}
