package io.bergwatch.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import io.bergwatch.pipeline.notify.Receivers;
import io.bergwatch.support.yaml.ConfigurationException;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Reads configuration text as the product would, with the real receiver types. */
public final class TestConfiguration {
  static final TypeValidators CHECKS =
      new TypeValidators(
          Set.of("rest", "glue", "directory"),
          catalog -> {},
          Receivers.types(),
          Receivers::validate);

  private static final Map<String, Policy> POLICIES = new ConcurrentHashMap<>();

  /** What holds for a table that no rule matches. */
  public static final Policy DEFAULT_POLICY = policy("");

  private TestConfiguration() {}

  public static Configuration of(String yaml) {
    return of(yaml.getBytes(UTF_8), Flags.NONE, Map.of());
  }

  /** In messages the file is plain {@code bergwatch.yaml}. */
  static Configuration of(byte[] content, Flags flags, Map<String, String> environment) {
    try {
      Path folder = Files.createTempDirectory("configuration");
      Path file = Files.write(folder.resolve("bergwatch.yaml"), content);
      try {
        return new ConfigurationSource(file, flags, CHECKS, environment).current();
      } catch (ConfigurationException e) {
        throw new ConfigurationException(e.getMessage().replace(folder + File.separator, ""));
      } finally {
        Files.delete(file);
        Files.delete(folder);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The one receiver of a file that holds nothing else. It is named {@code ops}. */
  public static ReceiverSettings receiver(String entry) {
    return of("receivers:\n  ops: " + entry).receivers().get(0);
  }

  /** The policy that one rule, given without its {@code match}, sets for every table. */
  public static Policy policy(String rule) {
    return POLICIES.computeIfAbsent(rule, TestConfiguration::readPolicy);
  }

  private static Policy readPolicy(String rule) {
    String receivers =
        "receivers: {ops: &hook {type: webhook, url: 'http://127.0.0.1:9/never'}, chat: *hook}\n";
    return of(receivers + "rules:\n- match: '**'\n" + rule.indent(2))
        .policyFor(TableName.parse("any.table"));
  }
}
