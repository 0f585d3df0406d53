package io.bergwatch.config;

import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.yaml.ConfigurationException;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads one entry under {@code receivers}. */
record ReceiverReader(TypeValidators validators) {
  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)url|secret|.*-key|headers\\..*(auth|token|key|secret|cookie).*");

  /** The name goes into a Kafka group id, a metric label and a command line. */
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,99}");

  ReceiverSettings read(String name, YamlValue entry) {
    if (!NAME.matcher(name).matches()) {
      throw entry.error("a receiver's name has only A to Z, digits, '.', '_' and '-': rename it");
    }
    Map<String, YamlValue> written = entry.flattened();
    String type =
        new YamlSection(entry, written).required("type", "slack").oneOf(validators.receiverTypes());
    Map<String, List<String>> values = new LinkedHashMap<>();
    written.forEach((key, value) -> values.put(key, value.list(YamlValue::text)));
    try {
      return validated(name, type, values);
    } catch (ReceiverSettings.InvalidKeyException e) {
      throw written.getOrDefault(e.key(), entry).error("receiver " + name + ": " + e.getMessage());
    } catch (IllegalArgumentException e) {
      throw entry.error("receiver " + name + ": " + e.getMessage());
    }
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
