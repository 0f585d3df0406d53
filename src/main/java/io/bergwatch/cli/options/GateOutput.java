package io.bergwatch.cli.options;

import static java.util.stream.Collectors.joining;

import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The results of a gate, as CI systems read them. */
public final class GateOutput {
  public enum Format {
    TEXT,
    JSON,
    JUNIT,
    GITHUB
  }

  public enum Outcome {
    PASSED,
    FAILED,
    INCONCLUSIVE
  }

  /** {@code file} is the contract that a failure is about, if it is about one. */
  public record Case(String name, Outcome outcome, List<String> notes, @Nullable String file) {}

  @Option(
      names = "--format",
      paramLabel = "text|json|junit|github",
      description = "JUnit XML, or the text and GitHub's annotations (text).")
  private Format format = Format.TEXT;

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  public void print(
      String suite, Object asJson, Runnable asText, Supplier<List<Case>> cases, PrintWriter out) {
    switch (json ? Format.JSON : format) {
      case TEXT -> asText.run();
      case JSON -> out.println(Json.write(asJson));
      case JUNIT -> out.println(junit(suite, cases.get()));
      case GITHUB -> {
        cases.get().stream()
            .filter(each -> each.outcome() != Outcome.PASSED)
            .map(GateOutput::annotation)
            .forEach(out::println);
        // The runner would obey a command in a name, wherever it stands in a line.
        String token = UUID.randomUUID().toString();
        out.println("::stop-commands::" + token);
        asText.run();
        out.println("::" + token + "::");
      }
    }
  }

  private static String annotation(Case failed) {
    UnaryOperator<String> data = text -> TextTable.printable(text).replace("%", "%25");
    UnaryOperator<String> property =
        text -> data.apply(text).replace(":", "%3A").replace(",", "%2C");
    String file =
        failed.file() == null
            ? ""
            : "file="
                + property.apply(
                    Path.of("")
                        .toAbsolutePath()
                        .relativize(Path.of(failed.file()).toAbsolutePath())
                        .toString())
                + ",";
    return "::error "
        + file
        + "title="
        + property.apply(failed.name())
        + "::"
        + failed.notes().stream().map(data).collect(joining("%0A"));
  }

  private static String junit(String suite, List<Case> cases) {
    StringWriter text = new StringWriter();
    Function<Outcome, String> count =
        outcome -> Long.toString(cases.stream().filter(each -> each.outcome() == outcome).count());
    try {
      XMLStreamWriter xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(text);
      xml.writeStartDocument("UTF-8", "1.0");
      xml.writeCharacters("\n");
      xml.writeStartElement("testsuite");
      xml.writeAttribute("name", suite);
      xml.writeAttribute("tests", Integer.toString(cases.size()));
      xml.writeAttribute("failures", count.apply(Outcome.FAILED));
      xml.writeAttribute("errors", count.apply(Outcome.INCONCLUSIVE));
      for (Case each : cases) {
        xml.writeCharacters("\n  ");
        write(suite, each, xml);
      }
      xml.writeCharacters("\n");
      xml.writeEndDocument();
    } catch (XMLStreamException e) {
      throw new IllegalStateException(e);
    }
    return text.toString();
  }

  private static void write(String suite, Case each, XMLStreamWriter xml)
      throws XMLStreamException {
    UnaryOperator<String> legal =
        text -> TextTable.printable(text).replaceAll("[\\p{Cs}\\uFFFE\\uFFFF]", "?");
    xml.writeStartElement("testcase");
    xml.writeAttribute("classname", suite);
    xml.writeAttribute("name", legal.apply(each.name()));
    if (!each.notes().isEmpty()) {
      boolean passed = each.outcome() == Outcome.PASSED;
      xml.writeStartElement(
          passed ? "system-out" : each.outcome() == Outcome.FAILED ? "failure" : "error");
      if (!passed) {
        xml.writeAttribute("message", legal.apply(each.notes().get(0)));
      }
      xml.writeCharacters(each.notes().stream().map(legal).collect(joining("\n")));
      xml.writeEndElement();
    }
    xml.writeEndElement();
  }
}
