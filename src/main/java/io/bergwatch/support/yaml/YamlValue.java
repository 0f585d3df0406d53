package io.bergwatch.support.yaml;

import static java.util.function.Predicate.not;

import io.bergwatch.support.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Something in the file, which knows its key and line, so that every error can name them. */
public final class YamlValue {
  private static final Pattern EDGES = Pattern.compile("^[\\s\\h]+|(?<![\\s\\h])[\\s\\h]++$");

  /** A comma in back-quotes or in a reference separates nothing. */
  private static final Pattern ITEM = Pattern.compile("(?:`[^`]*+`|\\$\\{[^}]*+}|[^,])++");

  private final Path file;
  private final int line;
  private final String key;
  private final Node node;
  private final References references;

  private YamlValue(Path file, int line, String key, Node node, References references) {
    this.file = file;
    this.line = line;
    this.key = key;
    this.node = node;
    this.references = references;
  }

  static YamlValue root(Path file, Node node, References references) {
    return new YamlValue(file, YamlFile.line(node.getStartMark()), "the file", node, references);
  }

  /**
   * A map from keys with dots, such as {@code freshness.max-age}, and plain texts. Nothing in it is
   * a reference.
   *
   * @param source stands for the file in errors
   */
  public static YamlValue ofDottedKeys(String source, Map<String, String> values) {
    Path name = Path.of(source);
    return new YamlValue(
        name, 0, source, nested(values), new References(name, new InputFiles(Map.of())));
  }

  private static Node nested(Map<String, String> values) {
    Map<String, Map<String, String>> bySection = new TreeMap<>();
    List<NodeTuple> entries = new ArrayList<>();
    values.forEach(
        (key, text) -> {
          String[] parts = key.split("\\.", 2);
          if (parts.length == 1) {
            entries.add(new NodeTuple(scalar(key), scalar(text.replace("${", "$${"))));
          } else {
            bySection.computeIfAbsent(parts[0], first -> new TreeMap<>()).put(parts[1], text);
          }
        });
    bySection.forEach(
        (section, below) -> entries.add(new NodeTuple(scalar(section), nested(below))));
    return new MappingNode(Tag.MAP, entries, FlowStyle.BLOCK);
  }

  private static ScalarNode scalar(String text) {
    return new ScalarNode(Tag.STR, text, ScalarStyle.PLAIN);
  }

  /** {@code bergwatch.yaml:12}. */
  public String place() {
    return line == 0 ? file.toString() : file + ":" + line;
  }

  /**
   * Reads the YAML files that this names. The name of a file may hold {@code *}. A later change to
   * any causes a reload.
   */
  public List<YamlValue> includedFiles() {
    InputFiles inputs = references.inputs();
    return as(text -> inputs.matching(InputFiles.resolve(file, text))).stream()
        .filter(
            each -> !each.toAbsolutePath().normalize().equals(file.toAbsolutePath().normalize()))
        .flatMap(each -> YamlFile.read(each, inputs).stream())
        .toList();
  }

  public Path file() {
    return file;
  }

  public ConfigurationException error(String message) {
    return new ConfigurationException(place() + ": " + message);
  }

  public boolean isMap() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Whether nothing follows the key. */
  public boolean isBlank() {
    return node.getTag().equals(Tag.NULL);
  }

  /** The text with its references filled in. A number stays as it was typed. */
  public String text() {
    return filledIn(false);
  }

  /** The same, for a value whose references are secrets. They are masked from now on. */
  public String secretText() {
    return filledIn(true);
  }

  private String filledIn(boolean secret) {
    String written = written();
    try {
      return references.fillIn(written, secret);
    } catch (IllegalArgumentException e) {
      throw error(key + ": " + e.getMessage());
    }
  }

  /** Whether a reference at any depth leads nowhere. */
  public boolean hasUnsetReference() {
    if (node instanceof ScalarNode scalar) {
      return references.anyUnsetIn(scalar.getValue());
    }
    return (isMap() ? entries().values() : items()).stream().anyMatch(YamlValue::hasUnsetReference);
  }

  /** The text of something that is published, and so must hold no secret. */
  public String publicText() {
    if (References.occurIn(written())) {
      throw error(key + " is published with incidents, so it takes no ${...}: write it out");
    }
    if (written().isEmpty()) {
      throw error(key + " is empty: give it a value, or remove it");
    }
    return text();
  }

  /** A name as it stands, with any space at its ends. */
  public String exactText() {
    written();
    return ((ScalarNode) node).getValue().replace("$${", "${");
  }

  private String written() {
    if (!node.getTag().getValue().startsWith(Tag.PREFIX)
        && !node.getTag().equals(Tag.ENV_TAG)
        && !node.isResolved()) {
      throw error(key + " begins with !, which YAML takes for a tag: put quotes around it");
    }
    if (!(node instanceof ScalarNode scalar)) {
      throw error(key + " takes one value, not a " + (isMap() ? "map" : "list"));
    }
    if (isBlank()) {
      throw error(key + " has no value: give it one, in quotes if it begins with # or &");
    }
    String text = EDGES.matcher(scalar.getValue()).replaceAll("");
    if (text.indexOf('\uFFFD') >= 0) {
      throw error(key + " holds bytes that are not UTF-8: save the file as UTF-8");
    }
    if (scalar.isPlain() && !text.isEmpty() && "“”„‘’".indexOf(text.charAt(0)) >= 0) {
      throw error(key + " has curly quotes: use straight ones");
    }
    return text;
  }

  /** Parses the text; an {@link IllegalArgumentException} becomes an error at this line. */
  public <T> T as(Function<String, T> parse) {
    try {
      return parse.apply(text());
    } catch (IllegalArgumentException e) {
      throw error(key + ": " + e.getMessage());
    }
  }

  /** Reads the file that this names. A later change to it causes a reload. */
  public <T> T readFile(Function<Path, T> read) {
    return as(
        text -> {
          Path path = InputFiles.resolve(file, text);
          references.inputs().follow(path);
          return read.apply(path);
        });
  }

  /** Whether this is the given word, in any letter case. */
  public boolean is(String word) {
    return node instanceof ScalarNode scalar && scalar.getValue().strip().equalsIgnoreCase(word);
  }

  public boolean matches(Pattern pattern) {
    return node instanceof ScalarNode scalar && pattern.matcher(scalar.getValue()).matches();
  }

  public boolean flag() {
    return switch (text().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw error(key + ": '" + text() + "' is neither on nor off: write one of those");
    };
  }

  public int count(int least) {
    String digits = text();
    if (!digits.matches("\\d{1,9}") || Integer.parseInt(digits) < least) {
      throw error(
          "%s: '%s' is invalid: write a whole number from %d, in digits alone"
              .formatted(key, digits, least));
    }
    return Integer.parseInt(digits);
  }

  public String oneOf(Collection<String> words) {
    return as(typed -> Spelling.oneOf(typed, words));
  }

  public <E extends Enum<E>> E constant(Class<E> type) {
    return as(typed -> Spelling.constant(typed, type));
  }

  /** The items of a list. Its brackets may be left out: {@code a, b} is {@code [a, b]}. */
  public <T> List<T> list(Function<YamlValue, T> read) {
    List<YamlValue> items =
        node instanceof ScalarNode scalar && scalar.getValue().contains(",")
            ? ITEM.matcher(written())
                .results()
                .map(MatchResult::group)
                .filter(not(String::isBlank))
                .map(this::withText)
                .toList()
            : items();
    return items.stream().map(read).toList();
  }

  /** The items between brackets, or else this value alone. */
  public List<YamlValue> items() {
    return node instanceof SequenceNode sequence
        ? sequence.getValue().stream().map(item -> child(item, key, item)).toList()
        : List.of(this);
  }

  private YamlValue withText(String text) {
    return new YamlValue(file, line, key, scalar(text), references);
  }

  /** The entries of a map, in the file's order. Nothing at all counts as an empty map. */
  public Map<String, YamlValue> entries() {
    if (isBlank()) {
      return Map.of();
    }
    if (!(node instanceof MappingNode mapping)) {
      throw error(key + " should hold keys and values, as in 'name: value' with a space");
    }
    Map<String, YamlValue> entries = new LinkedHashMap<>();
    for (NodeTuple entry : FlowCommas.repair(mapping, file)) {
      Node keyNode = entry.getKeyNode();
      String name = child(keyNode, "a key", keyNode).written();
      YamlValue value = child(keyNode, Spelling.key(name).replace("'", ""), entry.getValueNode());
      YamlValue first = entries.putIfAbsent(name, value);
      if (first != null) {
        throw value.duplicateOf(first);
      }
    }
    return entries;
  }

  /** The entries of a map that may have only these keys. */
  public YamlSection section(Collection<String> keys) {
    return new YamlSection(this, entries()).allowOnly(keys);
  }

  /** The entries of a map and of all maps inside it, with their keys joined by dots. */
  public Map<String, YamlValue> flattened() {
    Map<String, YamlValue> flat = new LinkedHashMap<>();
    flattenInto(flat, "");
    return flat;
  }

  private void flattenInto(Map<String, YamlValue> flat, String prefix) {
    entries()
        .forEach(
            (name, value) -> {
              if (value.isMap()) {
                value.flattenInto(flat, prefix + name + ".");
                return;
              }
              YamlValue first = flat.putIfAbsent(prefix + name, value);
              if (first != null) {
                throw value.duplicateOf(first);
              }
            });
  }

  private ConfigurationException duplicateOf(YamlValue first) {
    return error(
        key
            + " is given twice"
            + (line == 0 ? "" : ", first on line " + first.line)
            + ": keep one of them");
  }

  private YamlValue child(Node start, String name, Node content) {
    return new YamlValue(
        file, line == 0 ? 0 : YamlFile.line(start.getStartMark()), name, content, references);
  }
}
