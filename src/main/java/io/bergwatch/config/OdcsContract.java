package io.bergwatch.config;

import static java.util.function.Predicate.not;

import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.signal.schema.Contract;
import io.bergwatch.signal.schema.LooseType;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.yaml.YamlValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the schemas and the service levels of the Open Data Contract Standard, version 3. All else
 * is passed over.
 */
final class OdcsContract {
  /** Whether a service level is about the table, and about which of its columns. */
  private record Subject(boolean applies, @Nullable String column) {}

  private static final Map<String, String> LOGICAL_TYPES =
      Map.of(
          "string", LooseType.ANY_TEXT.text(),
          "integer", LooseType.ANY_INTEGER.text(),
          "number", LooseType.ANY_NUMBER.text(),
          "boolean", "boolean",
          // Before 3.1 this was the only type for times.
          "date", LooseType.ANY_DATE_OR_TIMESTAMP.text(),
          "timestamp", LooseType.ANY_TIMESTAMP.text(),
          "time", "time",
          "object", LooseType.ANY_OBJECT.text(),
          "array", "list");

  /** The physical types that mean one type of Iceberg's in every engine. */
  private static final Map<String, String> PHYSICAL_TYPES =
      Map.of(
          "int",
          "int",
          "bigint",
          "long",
          "long",
          "long",
          "double",
          "double",
          "date",
          "date",
          "boolean",
          "boolean",
          "binary",
          "binary",
          "timestamptz",
          "timestamptz",
          "timestamp_ntz",
          "timestamp");

  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric) ?\\((\\d{1,2}), ?(\\d{1,2})\\)");

  private OdcsContract() {}

  static Map<String, ContractFile.Terms> read(YamlValue root) {
    if (!text(root, "apiVersion").orElse("").matches("v3(\\..*)?")) {
      throw root.error(
          "this is no contract of the Open Data Contract Standard, version 3: convert it, and give it apiVersion: v3.1.0");
    }
    List<YamlValue> objects = items(root, "schema");
    if (objects.isEmpty()) {
      Map<String, String> rule =
          serviceLevels(
              root,
              parts ->
                  new Subject(
                      true, parts[parts.length - 1].isEmpty() ? null : parts[parts.length - 1]));
      if (rule.isEmpty()) {
        throw root.error("the contract has no schema, latency or frequency: add one");
      }
      return Map.of("", new ContractFile.Terms(null, rule));
    }
    Map<String, ContractFile.Terms> terms = new LinkedHashMap<>();
    for (YamlValue object : objects) {
      List<Column> columns = new ArrayList<>();
      addProperties(object, null, columns);
      Contract contract =
          new Contract(ContractFile.shown(root), new TableSchema(columns), Map.of(), true);
      terms.put(
          nameOf(object),
          new ContractFile.Terms(
              contract, serviceLevels(root, parts -> subjectIn(object, parts, objects))));
    }
    return terms;
  }

  private static void addProperties(
      YamlValue parent, @Nullable Integer parentId, List<Column> into) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (YamlValue property : items(parent, "properties")) {
      if (!names.add(nameOf(property))) {
        throw property.error(
            "the property " + Spelling.key(nameOf(property)) + " is given twice: keep one of them");
      }
      add(property, nameOf(property), parentId, into);
    }
  }

  private static void add(
      YamlValue property, String name, @Nullable Integer parentId, List<Column> into) {
    int id = into.size() + 1;
    YamlValue element = property.entries().get("items");
    String type =
        element != null
            ? "list"
            : items(property, "properties").isEmpty() ? typeOf(property) : "struct";
    into.add(
        new Column(
            id,
            parentId,
            name,
            type,
            flag(property, "required"),
            flag(property, "primaryKey"),
            null,
            null,
            null));
    if (element != null) {
      add(element, "element", id, into);
    } else {
      addProperties(property, id, into);
    }
  }

  private static String typeOf(YamlValue property) {
    String physical = text(property, "physicalType").orElse("").toLowerCase(Locale.ROOT);
    Matcher decimal = DECIMAL.matcher(physical);
    if (decimal.matches()) {
      return "decimal(%s, %s)".formatted(decimal.group(1), decimal.group(2));
    }
    String logical =
        Optional.ofNullable(property.entries().get("logicalType"))
            .filter(not(YamlValue::isBlank))
            .map(word -> LOGICAL_TYPES.get(word.oneOf(new TreeSet<>(LOGICAL_TYPES.keySet()))))
            .orElse(LooseType.ANY_TYPE.text());
    return PHYSICAL_TYPES.getOrDefault(physical, logical);
  }

  /**
   * A latency on a column limits the age of its newest value. One without, or else the frequency,
   * limits that of the last commit.
   */
  private static Map<String, String> serviceLevels(
      YamlValue root, Function<String[], Subject> subjectOf) {
    Map<String, String> rule = new TreeMap<>();
    for (YamlValue level : items(root, "slaProperties")) {
      String property = text(level, "property").orElse("").toLowerCase(Locale.ROOT);
      boolean latency = Set.of("latency", "ly", "freshness").contains(property);
      if (!latency && !Set.of("frequency", "fy").contains(property)) {
        continue;
      }
      for (String element :
          text(level, "element")
              .or(() -> text(root, "slaDefaultElement"))
              .orElse("")
              .split(",", -1)) {
        Subject subject = subjectOf.apply(element.strip().split("\\.", 2));
        if (!subject.applies()) {
          continue;
        }
        if (latency && subject.column() != null) {
          rule.put("event-time.column", subject.column());
          rule.put("event-time.max-age", spanOf(level));
        } else if (latency || !rule.containsKey("freshness.max-age")) {
          rule.put("freshness.max-age", spanOf(level));
        }
      }
    }
    return rule;
  }

  /** The element is {@code object.property}, either one alone, or empty. */
  private static Subject subjectIn(YamlValue object, String[] element, List<YamlValue> objects) {
    boolean namesObject = objects.stream().anyMatch(each -> isNamed(each, element[0]));
    String column =
        items(object, "properties").stream()
            .filter(each -> isNamed(each, element[element.length - 1]))
            .map(OdcsContract::nameOf)
            .findAny()
            .orElse(null);
    return new Subject(
        namesObject ? isNamed(object, element[0]) : element[0].isEmpty() || column != null, column);
  }

  private static String spanOf(YamlValue level) {
    String value = text(level, "value").orElse("");
    String unit = text(level, "unit").orElse("");
    try {
      boolean years = unit.matches("(?i)y|yr|years?");
      return Durations.print(
          years
              ? Durations.parsePositive(value + "d").multipliedBy(365)
              : Durations.parsePositive(value + unit));
    } catch (IllegalArgumentException e) {
      throw level.error(
          "'%s %s' is no span of time: give a value, and a unit such as min, h or d"
              .formatted(value, unit));
    }
  }

  private static String nameOf(YamlValue element) {
    return text(element, "physicalName")
        .or(() -> text(element, "name"))
        .orElseThrow(() -> element.error("this has no name: add one"));
  }

  private static boolean isNamed(YamlValue element, String name) {
    return Stream.of("name", "physicalName")
        .flatMap(key -> text(element, key).stream())
        .anyMatch(name::equalsIgnoreCase);
  }

  static List<YamlValue> items(YamlValue parent, String key) {
    return Optional.ofNullable(parent.entries().get(key))
        .filter(not(YamlValue::isBlank))
        .map(YamlValue::items)
        .orElse(List.of());
  }

  /** Another program's file has no references. */
  static Optional<String> text(YamlValue parent, String key) {
    return Optional.ofNullable(parent.entries().get(key))
        .filter(not(YamlValue::isBlank))
        .map(value -> value.exactText().strip());
  }

  private static boolean flag(YamlValue parent, String key) {
    return Optional.ofNullable(parent.entries().get(key))
        .filter(not(YamlValue::isBlank))
        .map(YamlValue::flag)
        .orElse(false);
  }
}
