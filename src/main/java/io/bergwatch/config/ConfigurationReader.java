package io.bergwatch.config;

import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.signal.AgeLimit;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.signal.freshness.FreshnessSettings;
import io.bergwatch.signal.uniform.UniformSettings;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.ConfigurationException;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Combines the file's top level with the command line. */
record ConfigurationReader(Flags flags, TypeValidators validators, Consumer<String> warnings) {
  private static final List<String> KEYS =
      List.of(
          "poll-interval",
          "unreadable-after",
          "external-url",
          "api",
          "metrics",
          "lineage",
          "evidence",
          "catalogs",
          "receivers",
          "rules");

  Configuration read(@Nullable YamlValue root) {
    Map<String, YamlValue> file = root == null ? Map.of() : topLevel(root);
    Function<String, Optional<YamlValue>> top = key -> Optional.ofNullable(file.get(key));
    List<CatalogSettings> catalogs =
        catalogs(top.apply("catalogs").map(YamlValue::entries).orElse(Map.of()));
    List<ReceiverSettings> receivers =
        receivers(top.apply("receivers").map(YamlValue::entries).orElse(Map.of()));
    RuleBook rules =
        new RuleBook(
            topLevelRule(file),
            top.apply("rules").map(list -> rules(list, receivers)).orElse(List.of()),
            commandLineRule(),
            flags.webhook() == null ? List.of() : List.of(Flags.WEBHOOK));
    EvidenceSettings evidence =
        top.apply("evidence")
            .map(value -> EvidenceSettings.read(value, catalogs))
            .orElse(EvidenceSettings.DEFAULT);
    return new Configuration(
        catalogs.stream().map(evidence::unwatchedIn).toList(),
        receivers,
        rules,
        top.apply("api")
            .filter(api -> !canSkip("api", api))
            .map(ConfigurationReader::api)
            .orElse(ApiSettings.DEFAULT),
        top.apply("metrics").map(ConfigurationReader::metrics).orElse(MetricsSettings.DEFAULT),
        lineage(file.get("lineage"), rules),
        evidence,
        top.apply("external-url")
            .filter(url -> !canSkip("external-url", url))
            .map(url -> url.as(ConfigurationReader::baseUrl))
            .orElse(null));
  }

  /** A key that begins with {@code x-} is the user's own, for anchors. */
  private static Map<String, YamlValue> topLevel(YamlValue root) {
    Map<String, YamlValue> entries = new LinkedHashMap<>(root.entries());
    entries.keySet().removeIf(key -> key.startsWith("x-"));
    return new YamlSection(root, entries).allowOnly(KEYS).entries();
  }

  /** Whether the command does not use that part, and one of its references leads nowhere. */
  private boolean canSkip(String part, YamlValue value) {
    return !flags.uses().test(part) && value.hasUnsetReference();
  }

  private List<CatalogSettings> catalogs(Map<String, YamlValue> entries) {
    List<CatalogSettings> catalogs = new ArrayList<>();
    entries.forEach(
        (name, entry) -> {
          if (flags.catalogs().stream().anyMatch(given -> given.name().equals(name))) {
            throw entry.error(
                "a location on the command line is also the catalog '%s': rename this one, or leave the location out"
                    .formatted(name));
          }
          CatalogReader reader = new CatalogReader(validators, warnings);
          catalogs.add(
              canSkip("catalogs." + name, entry)
                  ? reader.readPatterns(name, entry)
                  : reader.read(name, entry));
        });
    catalogs.addAll(flags.catalogs());
    return List.copyOf(catalogs);
  }

  private List<ReceiverSettings> receivers(Map<String, YamlValue> entries) {
    ReceiverReader receiverReader = new ReceiverReader(validators);
    List<ReceiverSettings> receivers = new ArrayList<>();
    entries.forEach(
        (name, entry) ->
            receivers.add(
                canSkip("receivers." + name, entry)
                    ? receiverReader.readType(name, entry)
                    : receiverReader.read(name, entry)));
    String webhook = flags.webhook();
    if (webhook != null) {
      YamlValue sameName = entries.get(Flags.WEBHOOK);
      if (sameName != null) {
        throw sameName.error("--webhook also makes a receiver of this name: rename this one");
      }
      receivers.add(receiverReader.fromFlag(webhook));
    }
    return List.copyOf(receivers);
  }

  private static List<Rule> rules(YamlValue list, List<ReceiverSettings> receivers) {
    if (list.isBlank()) {
      return List.of();
    }
    RuleReader reader =
        new RuleReader(receivers.stream().map(ReceiverSettings::name).collect(Collectors.toSet()));
    List<YamlValue> entries = list.items();
    List<Rule> rules = new ArrayList<>();
    entries.forEach(entry -> rules.add(reader.read(entry, rules.size() + 1)));
    // Otherwise a forgotten schedule would leave its tables under an earlier rule, or under none.
    if (rules.stream().allMatch(rule -> !rule.values().has(FreshnessSettings.DUE))) {
      for (int index = 0; index < rules.size(); index++) {
        if (rules.get(index).values().has(FreshnessSettings.WITHIN)) {
          throw entries
              .get(index)
              .error("within belongs to a schedule, and no rule has one: add due, or use max-age");
        }
      }
    }
    return rules;
  }

  private static Rule topLevelRule(Map<String, YamlValue> file) {
    SettingValues values = new SettingValues();
    for (Setting<Duration> setting :
        List.of(GeneralSettings.POLL_INTERVAL, GeneralSettings.UNREADABLE_AFTER)) {
      YamlValue value = file.get(setting.key());
      if (value != null) {
        values.put(setting, setting.reader().apply(value));
      }
    }
    return Rule.forEveryTable("top of the file", values);
  }

  private Rule commandLineRule() {
    SettingValues values = new SettingValues();
    if (flags.pollInterval() != null) {
      if (flags.pollInterval().isZero()) {
        throw new ConfigurationException("--poll-interval must not be zero: give at least 1ms");
      }
      values.put(GeneralSettings.POLL_INTERVAL, flags.pollInterval());
    }
    if (flags.maxAge() != null) {
      try {
        values.put(FreshnessSettings.MAX_AGE, AgeLimit.parseOrAuto(flags.maxAge()));
      } catch (IllegalArgumentException e) {
        throw new ConfigurationException("--max-age: " + e.getMessage());
      }
    }
    if (flags.maxUniformLag() != null) {
      values.put(UniformSettings.MAX_LAG, new AgeLimit(flags.maxUniformLag(), null));
    }
    return Rule.forEveryTable("command line", values);
  }

  private static ApiSettings api(YamlValue value) {
    YamlSection api = value.section(List.of("token", "protect-reads"));
    Optional<String> token =
        api.optional("token").map(given -> given.as(ConfigurationReader::token));
    boolean protectReads = api.optional("protect-reads").map(YamlValue::flag).orElse(false);
    if (protectReads) {
      api.required("token", "${env:BERGWATCH_TOKEN}");
    }
    return new ApiSettings(token.orElse(null), protectReads);
  }

  private static String token(String text) {
    if (!Secrets.register(text).matches("[!-~]+")) {
      throw new IllegalArgumentException(
          "it must fit in an HTTP header: use ASCII letters, digits and signs, with no space");
    }
    return text;
  }

  private static MetricsSettings metrics(YamlValue value) {
    YamlSection metrics = value.section(List.of("include", "exclude", "max-tables"));
    Optional<Integer> maxTables = metrics.optional("max-tables").map(max -> max.count(0));
    return new MetricsSettings(
        TablePatterns.read(metrics, "include"),
        TablePatterns.read(metrics, "exclude"),
        maxTables.orElse(MetricsSettings.DEFAULT.maxTables()));
  }

  private static DeclaredLineage lineage(@Nullable YamlValue value, RuleBook rules) {
    Optional<YamlSection> lineage =
        Optional.ofNullable(value)
            .map(given -> given.section(List.of("dbt-manifest", "lapse-after")));
    return new DeclaredLineage(
        rules.dependsOn(),
        lineage
            .flatMap(keys -> keys.optional("dbt-manifest"))
            .map(path -> path.readFile(DbtManifest::inputsIn))
            .orElse(Map.of()),
        lineage
            .flatMap(keys -> keys.optional("lapse-after"))
            .map(span -> span.as(Durations::parsePositive))
            .orElse(Duration.ofDays(35)));
  }

  private static String baseUrl(String text) {
    if (!text.matches("(?i)https?://[^\\s<>|\"?#@/]+(/[^\\s<>|\"?#]*)?")) {
      throw new IllegalArgumentException(
          "write it as https://bergwatch.example.com, with no user name or query");
    }
    return text.replaceFirst("/+$", "");
  }
}
