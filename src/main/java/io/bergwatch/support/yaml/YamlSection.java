package io.bergwatch.support.yaml;

import io.bergwatch.support.text.Spelling;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/** A map in the file whose keys have been checked. */
public record YamlSection(YamlValue whole, Map<String, YamlValue> entries) {

  public Optional<YamlValue> optional(String key) {
    return Optional.ofNullable(entries.get(key));
  }

  public YamlValue required(String key, String example) {
    return optional(key)
        .orElseThrow(() -> whole.error(key + " is missing: add it, as in " + key + ": " + example));
  }

  /** Refuses a section that has both keys. */
  public void atMostOneOf(String one, String other) {
    YamlValue second = entries.get(other);
    if (second != null && entries.containsKey(one)) {
      throw second.error(one + " and " + other + " exclude each other: keep one of them");
    }
  }

  /** Refuses every other key. */
  public YamlSection allowOnly(Collection<String> keys) {
    entries.forEach(
        (name, value) -> {
          if (!keys.contains(name)) {
            throw value.error(Spelling.unknownKey(name, keys));
          }
        });
    return this;
  }
}
