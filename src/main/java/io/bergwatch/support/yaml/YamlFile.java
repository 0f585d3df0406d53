package io.bergwatch.support.yaml;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.support.text.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Turns the file into nodes. Its errors are its own, since the parser's quote the file. */
public final class YamlFile {

  /** A file that is copied from a web page has these where YAML needs plain spaces. */
  private static final Pattern NO_BREAK_SPACES =
      Pattern.compile("(?m)^[ -]*+\\u00A0[ \\u00A0-]*+|[:,]\\u00A0++");

  private static final Pattern BARE_REFERENCE = Pattern.compile("[{,\\[][^\"']*\\$\\{");
  private static final Pattern BARE_SYMBOL = Pattern.compile("(^\\s*-|[:,\\[])\\s*[*`@%]");

  /** The document's root; empty when the file holds nothing but comments. */
  public static Optional<YamlValue> read(Path file, InputFiles inputs) {
    String text;
    try {
      text =
          NO_BREAK_SPACES
              .matcher(inputs.text(file).replaceAll("\r\n?", "\n"))
              .replaceAll(spaces -> spaces.group().replace('\u00A0', ' '));
    } catch (IllegalArgumentException e) {
      throw new ConfigurationException("the configuration file " + e.getMessage());
    }
    List<Node> documents = documents(file, text);
    if (documents.size() > 1) {
      throw new ConfigurationException(
          "%s:%d: a second YAML document begins here: remove the --- above it"
              .formatted(file, line(documents.get(1).getStartMark())));
    }
    References references = new References(file, inputs);
    return documents.stream().findFirst().map(root -> YamlValue.root(file, root, references));
  }

  static int line(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  private static List<Node> documents(Path file, String text) {
    LoadSettings settings =
        LoadSettings.builder()
            .setSchema(new CoreSchema())
            .setCodePointLimit(InputFiles.MAX_BYTES)
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            // With a smaller buffer, the time for a long value grows with the square of its length.
            .setBufferSize(text.length() + 1)
            .build();
    try {
      if (text.contains("&")) {
        AliasLimits.check(new Parse(settings).parseString(text), file);
      }
      List<Node> documents = new ArrayList<>();
      new Compose(settings).composeAllFromString(text).forEach(documents::add);
      documents.removeIf(document -> document.getTag().equals(Tag.NULL));
      return documents;
    } catch (MarkedYamlEngineException e) {
      throw malformed(file, text, e);
    } catch (ReaderException e) {
      String before = text.substring(0, Math.max(0, text.indexOf(e.getCodePoint())));
      throw new ConfigurationException(
          "%s:%d: the character U+%04X is not allowed in YAML: remove it, and save as UTF-8"
              .formatted(
                  file, before.chars().filter(c -> c == '\n').count() + 1, e.getCodePoint()));
    } catch (YamlEngineException | StackOverflowError e) {
      throw new ConfigurationException(
          file + ":1: not usable as YAML: use plain keys, fewer aliases and less nesting");
    }
  }

  private static ConfigurationException malformed(
      Path file, String text, MarkedYamlEngineException fault) {
    // A quote or bracket left open shows only further down, so name the line that opened it.
    String context = requireNonNullElse(fault.getContext(), "");
    boolean leftOpen = context.matches(".*(quoted scalar|flow \\w+|simple key)");
    int line = line(leftOpen ? fault.getContextMark() : fault.getProblemMark());
    String written = Text.clip(text.lines().skip(line - 1L).findFirst().orElse(""), 1_000);
    return new ConfigurationException(
        "%s:%d: not valid YAML: %s".formatted(file, line, remedy(written, context)));
  }

  private static String remedy(String line, String context) {
    if (line.matches(" *\\t.*")) {
      return "indent with plain spaces, not tabs";
    }

    if (line.startsWith("```")) {
      return "remove the ``` lines, which belong to the page that it was copied from";
    }
    if (BARE_REFERENCE.matcher(line).find()) {
      return "inside { } or [ ], put quotes around a reference, as in \"${env:NAME}\"";
    }
    if (context.contains("quoted scalar")) {
      return "close the quote; a value with a backslash needs single quotes";
    }
    if (BARE_SYMBOL.matcher(line).find()) {
      return "put quotes around a value that begins with *, `, @ or %";
    }
    return context.contains("flow")
        ? "close the bracket, and separate its entries with commas"
        : "check the indentation, and that a colon and a space follow each key";
  }
}
