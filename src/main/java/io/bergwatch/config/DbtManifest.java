package io.bergwatch.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The parts of dbt's {@code manifest.json} that say what each table is built from. */
record DbtManifest(@Nullable Map<String, Node> nodes, @Nullable Map<String, Node> sources) {
  /** A model, seed, snapshot, test or source. */
  record Node(
      @JsonProperty("resource_type") @Nullable String type,
      @Nullable String database,
      @Nullable String schema,
      @Nullable String name,
      @Nullable String alias,
      @Nullable String identifier,
      @Nullable Config config,
      @JsonProperty("depends_on") @Nullable DependsOn dependsOn,
      DbtSources.@Nullable Freshness freshness,
      @JsonProperty("loaded_at_field") @Nullable String loadedAtField) {
    /** A view or an ephemeral model holds no rows, so its readers get theirs from its inputs. */
    boolean passesThrough() {
      return config != null
          && ("view".equals(config.materialized()) || "ephemeral".equals(config.materialized()));
    }

    List<String> parents() {
      return dependsOn == null || dependsOn.nodes() == null
          ? List.of()
          : dependsOn.nodes().stream().filter(Objects::nonNull).toList();
    }

    Dataset dataset() {
      // Spark's adapter has no catalog, and gives the schema in its place or nothing.
      String relation =
          Stream.of(
                  Objects.equals(database, schema) ? null : database,
                  schema,
                  ObjectUtils.firstNonNull(alias, identifier, name))
              .filter(Objects::nonNull)
              .map(part -> part.replaceAll("[\"`]", ""))
              .collect(joining("."));
      return new Dataset(relation, null, List.of(relation));
    }
  }

  record Config(@Nullable String materialized) {}

  record DependsOn(@Nullable List<String> nodes) {}

  private static final long MAX_BYTES = 1L << 30;

  /** Throws {@link IllegalArgumentException} with the cause and the remedy. */
  static DbtManifest read(Path file) {
    try {
      if (Files.size(file) > MAX_BYTES) {
        throw new IllegalArgumentException(file + " is larger than 1 GiB: check the path");
      }
      // Python writes NaN and Infinity into JSON.
      DbtManifest manifest =
          Json.MAPPER
              .readerFor(DbtManifest.class)
              .with(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
              .readValue(file.toFile());
      if (manifest == null || manifest.nodes == null || manifest.sources == null) {
        throw notAManifest(file, "it has no nodes and sources");
      }
      return manifest;
    } catch (JsonProcessingException e) {
      throw notAManifest(file, "it is cut short, or is other JSON");
    } catch (NoSuchFileException e) {
      throw new IllegalArgumentException(
          file + " does not exist: check the path, or run dbt parse");
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file + " cannot be read: check that it is a file, and its permissions");
    }
  }

  private static IllegalArgumentException notAManifest(Path file, String why) {
    return new IllegalArgumentException(
        file
            + " is no dbt manifest, since "
            + why
            + ": name the target/manifest.json that dbt parse writes");
  }

  /** The keys of a rule for each source that has a freshness, by schema and table in lower case. */
  Map<String, Map<String, String>> sourceRules() {
    Map<String, Map<String, String>> rules = new HashMap<>();
    for (Node source : requireNonNull(sources).values()) {
      Map<String, String> rule =
          source == null ? Map.of() : DbtSources.ruleOf(source.freshness(), source.loadedAtField());
      if (!rule.isEmpty()) {
        rules.put(
            (source.schema() + "." + ObjectUtils.firstNonNull(source.identifier(), source.name()))
                .replaceAll("[\"`]", "")
                .toLowerCase(Locale.ROOT),
            rule);
      }
    }
    return rules;
  }

  /** The inputs of each table that dbt builds. */
  Map<Dataset, List<Dataset>> inputs() {
    Map<String, Node> all = new HashMap<>(requireNonNull(nodes));
    all.putAll(requireNonNull(sources));
    all.values().removeIf(Objects::isNull);
    Map<Dataset, List<Dataset>> inputs = new HashMap<>();
    for (Node node : all.values()) {
      if (("model".equals(node.type()) || "snapshot".equals(node.type()))
          && !node.passesThrough()) {
        inputs.put(node.dataset(), tablesBehind(node, all));
      }
    }
    return Map.copyOf(inputs);
  }

  private static List<Dataset> tablesBehind(Node reader, Map<String, Node> all) {
    List<Dataset> tables = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (Deque<String> next = new ArrayDeque<>(reader.parents()); !next.isEmpty(); ) {
      String id = next.remove();
      Node parent = seen.add(id) ? all.get(id) : null;
      if (parent != null && parent.passesThrough()) {
        next.addAll(parent.parents());
      } else if (parent != null) {
        tables.add(parent.dataset());
      }
    }
    return List.copyOf(tables);
  }
}
