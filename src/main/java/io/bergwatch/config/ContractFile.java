package io.bergwatch.config;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.signal.schema.Contract;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.yaml.ConfigurationException;
import io.bergwatch.support.yaml.InputFiles;
import io.bergwatch.support.yaml.YamlFile;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlText;
import io.bergwatch.support.yaml.YamlValue;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Reads a contract in any of the three formats, and writes one in bergwatch's own. */
public final class ContractFile {
  private static final List<String> KEYS =
      List.of("name", "type", "required", "identifier", "recreated-as", "columns");
  private static final String REMEDY = ": write it with 'bergwatch contract --write'";
  private static final List<String> NESTED = List.of("struct", "list", "map");

  /**
   * What a file says of one table.
   *
   * @param contract null if it pins no schema
   * @param rule the keys of a rule, with dots, and their values
   */
  public record Terms(@Nullable Contract contract, Map<String, String> rule) {}

  /**
   * The terms for each table that the file describes, by the last part of its name, or its last
   * two. A file that names no table has the empty name. Throws {@link ConfigurationException} if it
   * is malformed or missing.
   */
  public static Map<String, Terms> readAll(Path file) {
    YamlValue root =
        YamlFile.read(file, new InputFiles(Map.of()))
            .orElseThrow(
                () -> new ConfigurationException(file + ":1: the contract is empty" + REMEDY));
    Map<String, Terms> terms = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (isOdcs(root)) {
      terms.putAll(OdcsContract.read(root));
    } else if (isDbt(root)) {
      terms.putAll(DbtSources.read(root));
    } else {
      terms.put("", new Terms(readOwn(root), Map.of()));
    }
    return terms;
  }

  /** Empty if there is no such file, or it describes several tables and not this one. */
  public static Optional<Terms> read(Path file, TableName table) {
    return Files.notExists(file) ? Optional.empty() : select(readAll(file), table);
  }

  public static Optional<Terms> select(Map<String, Terms> all, TableName table) {
    List<String> parts = table.parts();
    return Stream.of(parts.get(parts.size() - 2) + "." + table.name(), table.name(), "")
        .flatMap(name -> Stream.ofNullable(all.get(name)))
        .findFirst()
        .or(
            () ->
                all.values().stream()
                    .filter(only -> all.size() == 1 && only.contract() != null)
                    .findAny());
  }

  /** Why {@link #read} gave nothing. */
  public static String whyNone(Path file) {
    return Files.exists(file)
        ? "the contract "
            + file
            + " describes no table of this name: check its names, or narrow the rule"
        : "the contract " + file + " does not exist: write it with 'bergwatch contract --write'";
  }

  /** Whether the file is an ODCS contract or has dbt sources, even malformed ones. */
  public static boolean isOfAnotherFormat(Path file) {
    try {
      return Files.exists(file)
          && YamlFile.read(file, new InputFiles(Map.of()))
              .filter(root -> isOdcs(root) || isDbt(root))
              .isPresent();
    } catch (ConfigurationException e) {
      return false;
    }
  }

  private static boolean isOdcs(YamlValue root) {
    return Stream.of("apiVersion", "kind", "dataContractSpecification")
        .anyMatch(root.entries()::containsKey);
  }

  private static boolean isDbt(YamlValue root) {
    return root.entries().containsKey("sources");
  }

  static String shown(YamlValue root) {
    return String.valueOf(root.file().getFileName());
  }

  private static Contract readOwn(YamlValue root) {
    List<Column> columns = new ArrayList<>();
    Map<Integer, Integer> recreated = new HashMap<>();
    readColumns(root.section(List.of("columns")), null, columns, recreated);
    TableSchema schema = new TableSchema(columns);
    Map<Integer, String> paths = schema.paths();
    Map<String, Integer> accepted = new HashMap<>();
    recreated.forEach((id, fieldId) -> accepted.put(requireNonNull(paths.get(id)), fieldId));
    return new Contract(shown(root), schema, accepted, false);
  }

  private static void readColumns(
      YamlSection parent,
      @Nullable Integer parentId,
      List<Column> into,
      Map<Integer, Integer> recreated) {
    Set<String> names = new HashSet<>();
    for (YamlValue entry : parent.required("columns", "[{name: id, type: long}]").items()) {
      YamlSection column = entry.section(KEYS);
      String name = column.required("name", "id").exactText();
      if (!names.add(name)) {
        throw entry.error("the column " + Spelling.key(name) + " is given twice: keep one of them");
      }
      String type = column.required("type", "long").as(ContractFile::type);
      int id = into.size() + 1;
      boolean required = flag(column, "required");
      boolean identifier = flag(column, "identifier");
      into.add(new Column(id, parentId, name, type, required, identifier, null, null, null));
      column.optional("recreated-as").ifPresent(value -> recreated.put(id, value.count(0)));
      if (NESTED.contains(type)) {
        readColumns(column, id, into, recreated);
      } else if (column.optional("columns").isPresent()) {
        throw entry.error("a " + type + " has no columns: make it a struct, a list or a map");
      }
    }
  }

  private static boolean flag(YamlSection column, String key) {
    return column.optional(key).map(YamlValue::flag).orElse(false);
  }

  private static String type(String text) {
    try {
      String lower = text.toLowerCase(Locale.ROOT);
      return NESTED.contains(lower)
          ? lower
          : Types.fromTypeName(text.replace(" (", "(")).toString();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'%s' is no Iceberg type: write one such as long, string, timestamptz, \"decimal(9, 2)\" or struct"
              .formatted(text));
    }
  }

  public static String write(Contract contract) {
    TableSchema schema = contract.schema();
    Map<Optional<Integer>, List<Column>> children =
        schema.columns().stream()
            .collect(groupingBy(column -> Optional.ofNullable(column.parentId())));
    StringBuilder text = new StringBuilder();
    writeColumns(children, Set.copyOf(contract.acceptedIds().values()), Optional.empty(), "", text);
    return text.toString();
  }

  private static void writeColumns(
      Map<Optional<Integer>, List<Column>> children,
      Set<Integer> recreated,
      Optional<Integer> parent,
      String indent,
      StringBuilder text) {
    List<Column> columns = children.getOrDefault(parent, List.of());
    text.append(indent).append(columns.isEmpty() ? "columns: []\n" : "columns:\n");
    for (Column column : columns) {
      List<String> keys =
          new ArrayList<>(
              List.of(
                  "name: " + quoteIfNeeded(column.name()),
                  "type: " + quoteIfNeeded(column.type())));
      if (column.required()) {
        keys.add("required: true");
      }
      if (column.identifier()) {
        keys.add("identifier: true");
      }
      if (recreated.contains(column.id())) {
        keys.add("recreated-as: " + column.id());
      }
      text.append(indent).append("  - ");
      if (NESTED.contains(column.type())) {
        text.append(String.join("\n" + indent + "    ", keys)).append('\n');
        writeColumns(children, recreated, Optional.of(column.id()), indent + "    ", text);
      } else {
        text.append('{').append(String.join(", ", keys)).append("}\n");
      }
    }
  }

  private static String quoteIfNeeded(String text) {
    return text.matches("(?i)(?!null$|true$|false$)[a-z_]\\w*") ? text : YamlText.quote(text);
  }
}
