package io.bergwatch.cli.options;

import io.bergwatch.support.secret.Secrets;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.EnvConfigSource;
import io.smallrye.config.Expressions;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.SmallRyeConfigBuilder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Quarkus's settings, read before Quarkus starts or with no Quarkus at all: system properties, the
 * environment, and {@code config/application.properties}.
 */
public final class Environment {
  /** Users cannot set these: the guarantees depend on them, or they differ by client. */
  private static final Pattern RESERVED_SETTINGS =
      Pattern.compile(
          "acks|client\\.id|transactional\\.id|isolation\\.level|auto\\.offset\\.reset"
              + "|(group|enable|partitioner|key|value)\\..*|partition\\.assignment\\.strategy");

  private static final List<String> STREAMS_SETTINGS =
      List.of("num.standby.replicas", "num.stream.threads", "replication.factor");
  private static final Pattern JAAS_SECRET =
      Pattern.compile(
          "(?i)(?:password|secret|token)\\w*\\s*=\\s*(?:\"([^\"]+)\"|'([^']+)'|([^\\s;]+))");

  private static final SmallRyeConfig SETTINGS =
      new SmallRyeConfigBuilder().addDefaultSources().addDefaultInterceptors().build();

  /** A variable is taken as it is: in a password, a dollar sign begins no expression. */
  public static Optional<String> setting(String name) {
    ConfigValue raw = Expressions.withoutExpansion(() -> SETTINGS.getConfigValue(name));
    boolean variable = EnvConfigSource.NAME.equals(raw.getConfigSourceName());
    return Optional.ofNullable((variable ? raw : SETTINGS.getConfigValue(name)).getValue());
  }

  /** By Kafka's own names only, since Kubernetes sets variables such as KAFKA_PORT by itself. */
  static Map<String, String> kafkaClientSettings() {
    Map<String, ConfigDef.ConfigKey> known = new HashMap<>(ProducerConfig.configDef().configKeys());
    known.putAll(ConsumerConfig.configDef().configKeys());
    Map<String, String> settings = new TreeMap<>();
    Stream.concat(known.keySet().stream(), STREAMS_SETTINGS.stream())
        .filter(name -> !RESERVED_SETTINGS.matcher(name).matches())
        .forEach(name -> setting("kafka." + name).ifPresent(value -> settings.put(name, value)));
    settings.forEach(
        (name, value) -> {
          ConfigDef.ConfigKey key = known.get(name);
          if (key != null && key.type == ConfigDef.Type.PASSWORD) {
            register(value);
          }
        });
    return settings;
  }

  private static void register(String secret) {
    Secrets.register(secret);
    JAAS_SECRET
        .matcher(secret)
        .results()
        .flatMap(found -> Stream.of(found.group(1), found.group(2), found.group(3)))
        .filter(Objects::nonNull)
        .forEach(Secrets::register);
  }
}
