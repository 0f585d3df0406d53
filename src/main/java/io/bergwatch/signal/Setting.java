package io.bergwatch.signal;

import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One thing that a rule in the configuration file can set.
 *
 * @param path such as {@code freshness.max-age}
 * @param defaultValue null if there is none
 * @param <T> what the file's text is read into
 */
public record Setting<T>(String path, Function<YamlValue, T> reader, @Nullable T defaultValue) {
  public Setting(String path, Function<YamlValue, T> reader) {
    this(path, reader, null);
  }

  /** The {@code enabled} key of a signal's section. */
  public static Setting<Boolean> enabled(String section, boolean byDefault) {
    return new Setting<>(section + ".enabled", YamlValue::flag, byDefault);
  }

  public static Setting<Duration> duration(String path) {
    return new Setting<>(path, value -> value.as(Durations::parse));
  }

  /** A list of names, in order and without repeats. */
  public static Setting<List<String>> names(String path) {
    return new Setting<>(
        path, value -> List.copyOf(new TreeSet<>(value.list(YamlValue::publicText))), List.of());
  }

  public Setting<T> withDefault(T value) {
    return new Setting<>(path, reader, value);
  }

  /** The same setting, which a later rule can take back with {@code none}. */
  public Setting<Optional<T>> orNone() {
    return new Setting<>(
        path,
        value -> value.is("none") ? Optional.empty() : Optional.of(reader.apply(value)),
        defaultValue == null ? null : Optional.of(defaultValue));
  }

  /** {@code freshness}; empty for a key of the rule itself. */
  public String section() {
    return path.substring(0, Math.max(0, path.indexOf('.')));
  }

  /** {@code max-age}. */
  public String key() {
    return path.substring(path.indexOf('.') + 1);
  }
}
