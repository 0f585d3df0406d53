package io.bergwatch.config;

import io.bergwatch.model.policy.Severity;
import io.bergwatch.support.text.Spelling;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * One entry under {@code receivers}. Each type reads its own keys.
 *
 * @param values by key, with secrets filled in; the keys of a nested map follow its own and a dot
 */
public record ReceiverSettings(String name, String type, Map<String, List<String>> values) {

  public static final String MIN_SEVERITY = "min-severity";

  /** An error in one key. The key lets the message name its line. */
  public static final class InvalidKeyException extends IllegalArgumentException {
    private final String key;

    public InvalidKeyException(String key, String message) {
      super(message);
      this.key = key;
    }

    public String key() {
      return key;
    }
  }

  public Severity minSeverity() {
    return optional(MIN_SEVERITY, text -> Spelling.constant(text, Severity.class))
        .orElse(Severity.INFO);
  }

  /** Rejects every other key. */
  public void allowOnly(List<String> keys) {
    for (String key : values.keySet()) {
      String head = key.contains(".") ? key.substring(0, key.indexOf('.')) : key;
      if (!keys.contains(head)) {
        throw new InvalidKeyException(key, Spelling.unknownKey(head, keys));
      }
    }
  }

  /** Every value of a key that may have several. */
  public <T> List<T> all(String key, Function<String, T> parse) {
    if (values.keySet().stream().anyMatch(other -> other.startsWith(key + "."))) {
      throw new InvalidKeyException(key, key + " takes a value, not keys of its own");
    }
    try {
      return values.getOrDefault(key, List.of()).stream().map(parse).toList();
    } catch (IllegalArgumentException e) {
      throw new InvalidKeyException(key, key + ": " + e.getMessage());
    }
  }

  public <T> Optional<T> optional(String key, Function<String, T> parse) {
    List<T> all = all(key, parse);
    if (all.size() > 1) {
      throw new InvalidKeyException(key, key + " takes one value, not a list");
    }
    return all.stream().findFirst();
  }

  public <T> T required(String key, Function<String, T> parse) {
    return optional(key, parse).orElseThrow(() -> missing(key));
  }

  public InvalidKeyException missing(String key) {
    return new InvalidKeyException(key, key + " is missing: the type " + type + " needs it");
  }

  /** The entries of a nested map, in order of their keys. */
  public SortedMap<String, String> map(String key) {
    if (values.containsKey(key)) {
      throw new InvalidKeyException(key, key + " takes a map, as in {name: value}");
    }
    SortedMap<String, String> entries = new TreeMap<>();
    for (String nested : values.keySet()) {
      if (nested.startsWith(key + ".")) {
        entries.put(nested.substring(key.length() + 1), required(nested, text -> text));
      }
    }
    return entries;
  }

  /** Leaves out the values, which hold secrets. */
  @Override
  public String toString() {
    return name + " (" + type + ")";
  }
}
