package io.bergwatch.model.table;

import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Collects the properties with which a table's owner sets its rule. They are stored and shown, so
 * they hold no address.
 */
public final class RuleProperties {
  public static final String PREFIX = "bergwatch.";

  /** Stands for a value that is too long, or looks like an address or a reference. */
  public static final String WITHHELD = "(withheld)";

  private static final int MAX_PROPERTIES = 50;
  private static final int MAX_KEY_LENGTH = 60;
  private static final int MAX_VALUE_LENGTH = 500;

  /** The evidence tables have these, and another installation may watch them. */
  private static final Set<String> NOT_RULES = Set.of(PREFIX + "evidence", PREFIX + "position");

  private final Map<String, String> values = new TreeMap<>();

  public static boolean includes(String key) {
    return key.startsWith(PREFIX) && !NOT_RULES.contains(key);
  }

  public void add(String key, @Nullable String value) {
    if (value != null && values.size() < MAX_PROPERTIES) {
      boolean withheld =
          value.length() > MAX_VALUE_LENGTH || value.contains("://") || value.contains("${");
      values.put(
          Text.clip(key.substring(PREFIX.length()), MAX_KEY_LENGTH),
          withheld ? WITHHELD : Secrets.redact(value));
    }
  }

  /** By their keys without the prefix. */
  public Map<String, String> values() {
    return Map.copyOf(values);
  }
}
