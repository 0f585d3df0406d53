package io.bergwatch.config;

import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.yaml.ConfigurationException;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Reads one entry under {@code receivers}. */
record ReceiverReader(TypeValidators validators) {
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)url|secret|.*-key|headers\\..*(auth|token|key|secret|cookie).*");

  private static final Pattern SEVERAL_URLS =
      Pattern.compile("(?i)[^,]+(,\\s*(https?://|\\$\\{)[^,]+)+");

  /** The name goes into a Kafka group id, a metric label and a command line. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  /** The receiver without its settings, for a command that sends nothing to it. */
  ReceiverSettings readType(String name, YamlValue entry) {
    if (!NAME.matcher(name).matches()) {
      throw entry.error("a receiver's name has only A to Z, digits, '.', '_' and '-': rename it");
    }
    YamlValue type = new YamlSection(entry, entry.entries()).required("type", "slack");
    return new ReceiverSettings(name, type.oneOf(validators.receiverTypes()), Map.of());
  }

  ReceiverSettings read(String name, YamlValue entry) {
    String type = readType(name, entry).type();
    Map<String, YamlValue> written = entry.flattened();
    Map<String, List<String>> values = new LinkedHashMap<>();
    written.forEach((key, value) -> values.put(key, texts(key, value)));
    try {
      return validated(name, type, values);
    } catch (ReceiverSettings.InvalidKeyException e) {
      throw written.getOrDefault(e.key(), entry).error("receiver " + name + ": " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw entry.error("receiver " + name + ": " + e.getMessage());
    }
  }

  private static List<String> texts(String key, YamlValue value) {
    boolean secret = SECRET_KEY.matcher(key).matches() || key.startsWith("headers.");
    Function<YamlValue, String> text = secret ? YamlValue::secretText : YamlValue::text;
    // Any other value can hold a comma of its own.
    boolean isList =
        key.equals("group-by")
            || key.equals("secret")
            || (key.equals("url") && value.matches(SEVERAL_URLS));
    return isList ? value.list(text) : value.items().stream().map(text).toList();
  }

  ReceiverSettings fromFlag(String url) {
    try {
      return validated(Flags.WEBHOOK, Flags.WEBHOOK, Map.of("url", List.of(url)));
    } catch (IllegalArgumentException e) {
      throw new ConfigurationException("--webhook " + e.getMessage());
    }
  }

  private ReceiverSettings validated(String name, String type, Map<String, List<String>> written) {
    Map<String, List<String>> values = new LinkedHashMap<>(written);
    values.remove("type");
    ReceiverSettings settings =
        new ReceiverSettings(name, type, Collections.unmodifiableMap(values));
    // Validate first: its errors quote no secret, and a rejected value such as "https" must not
    // be registered, or it would be masked from then on.
    validators.receiver().accept(settings);
    values.forEach(
        (key, texts) -> {
          if (SECRET_KEY.matcher(key).matches()) {
            texts.forEach(Secrets::register);
          }
        });
    return settings;
  }
}
