package io.bergwatch.cli.explain;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ConfigurationFile;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.scan.TableArgument;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.Explanation;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Spelling;
import io.bergwatch.support.text.TextTable;
import io.bergwatch.support.yaml.ConfigurationException;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Why a table has the policy that it has. It reads the table only if its properties count. */
@Command(
    name = "explain",
    description = "Show the rules that apply to a table, and which one set each value.")
public final class ExplainCommand implements Callable<Integer> {
  @Parameters(paramLabel = "TABLE", description = "catalog.namespace.table; it need not exist.")
  private String name = "";

  @Mixin private ConfigurationFile file = new ConfigurationFile();

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() {
    CommandLine commandLine = requireNonNull(command).commandLine();
    TableName table = TableArgument.parse(name);
    Configuration configuration = file.load(part -> false);
    Map<String, String> properties =
        configuration.readsProperties() ? propertiesOf(table, commandLine.getErr()) : Map.of();
    Explanation explanation = configuration.explain(table, properties);
    configuration
        .rulesFor(table, properties)
        .warnings()
        .forEach(
            warning ->
                commandLine
                    .getErr()
                    .println(TextTable.printable("bergwatch: " + warning.message())));
    if (json) {
      commandLine.getOut().println(Json.write(explanation));
    } else {
      print(table, explanation, commandLine.getOut());
    }
    whyUnwatched(table, configuration.catalogs())
        .map(
            reason ->
                TextTable.printable("bergwatch: This file does not watch the table: " + reason))
        .ifPresent(commandLine.getErr()::println);
    return ExitStatus.OK;
  }

  /** Without them, the file's own rules are still worth showing. */
  private Map<String, String> propertiesOf(TableName table, PrintWriter err) {
    try {
      return TableArgument.read(table, file.load(("catalogs." + table.catalog())::equals))
          .status()
          .ruleProperties();
    } catch (CommandFailure | ConfigurationException e) {
      err.println(
          TextTable.printable(
              "bergwatch: The table's own properties are left out: "
                  + Secrets.redact(String.valueOf(e.getMessage()))));
      return Map.of();
    }
  }

  private static void print(TableName table, Explanation explanation, PrintWriter out) {
    out.println(
        TextTable.printable(
            table + (explanation.rules().isEmpty() ? " matches no rule." : " matches:")));
    for (Explanation.Match rule : explanation.rules()) {
      String patterns = rule.match().stream().map(TablePattern::toString).collect(joining(", "));
      out.println(TextTable.printable("  " + rule.origin() + ": " + patterns));
    }
    out.println();
    TextTable settings = new TextTable("KEY", "VALUE", "SET BY");
    explanation
        .settings()
        .forEach(entry -> settings.row(entry.key(), entry.value(), entry.origin()));
    settings.print(out);
  }

  /** A file with no catalogs holds rules for locations, whose names it cannot know. */
  private static Optional<String> whyUnwatched(TableName table, List<CatalogSettings> catalogs) {
    List<String> names = catalogs.stream().map(CatalogSettings::name).toList();
    if (!names.isEmpty() && !names.contains(table.catalog())) {
      return Optional.of(
          "it has no catalog '%s': %s"
              .formatted(table.catalog(), Spelling.advice(table.catalog(), names)));
    }
    return catalogs.stream()
        .filter(catalog -> catalog.name().equals(table.catalog()) && !catalog.covers(table))
        .map(catalog -> "the include or exclude of its catalog leaves it out")
        .findAny();
  }
}
