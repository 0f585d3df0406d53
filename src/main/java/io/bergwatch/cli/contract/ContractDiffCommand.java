package io.bergwatch.cli.contract;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import io.bergwatch.cli.operate.ServiceClient;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ConfigurationFile;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.options.GateOutput;
import io.bergwatch.cli.scan.TableArgument;
import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.ContractFile;
import io.bergwatch.config.Flags;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.signal.schema.Contract;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.Schemas;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "diff",
    description =
        "Compare a proposed contract with an earlier one, or with a live table. Exits 1 on a breaking difference.")
public final class ContractDiffCommand implements Callable<Integer> {
  /** {@code downstream} are the tables that a breaking difference reaches, at any distance. */
  private record Diff(
      String name, boolean breaking, List<SchemaChange> differences, List<String> downstream) {}

  @Parameters(
      index = "0",
      paramLabel = "OLD",
      description = "A contract, or a table as catalog.namespace.table.")
  private String old = "";

  @Parameters(index = "1", paramLabel = "NEW", description = "The proposed contract.")
  private Path proposed = Path.of("");

  @Option(
      names = "--table",
      paramLabel = "TABLE",
      description = "The table of two contracts, for its drift rule and its readers.")
  private @Nullable String tableOfFiles;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Take the readers from this service, which knows OpenLineage's too.")
  private @Nullable String url;

  @Mixin private ConfigurationFile file = new ConfigurationFile();
  @Mixin private GateOutput output = new GateOutput();
  @Spec private CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() {
    Map<String, ContractFile.Terms> next = schemasIn(proposed);
    boolean live = !Files.exists(Path.of(old)) && !old.matches("(?i).*(/.*|\\.ya?ml|\\.json)");
    String table = live ? old : tableOfFiles;
    List<Diff> diffs =
        table == null
            ? ofFiles(schemasIn(Path.of(old)), next)
            : List.of(ofTable(TableArgument.parse(table), live, next));
    PrintWriter out = spec.commandLine().getOut();
    output.print(
        "bergwatch contract diff",
        Map.of("contracts", diffs),
        () ->
            diffs.forEach(
                diff ->
                    notesOf(diff)
                        .forEach(
                            note -> out.println(TextTable.printable(diff.name() + ": " + note)))),
        () ->
            diffs.stream()
                .map(
                    diff ->
                        new GateOutput.Case(
                            diff.name(),
                            diff.breaking() ? GateOutput.Outcome.FAILED : GateOutput.Outcome.PASSED,
                            notesOf(diff),
                            proposed.toString()))
                .toList(),
        out);
    return diffs.stream().anyMatch(Diff::breaking) ? ExitStatus.RULE_BROKEN : ExitStatus.OK;
  }

  /** Two files of one table each are compared whatever they call it. */
  private List<Diff> ofFiles(
      Map<String, ContractFile.Terms> before, Map<String, ContractFile.Terms> after) {
    Contract empty = new Contract("", new TableSchema(List.of()), Map.of(), true);
    return before.entrySet().stream()
        .map(
            each -> {
              ContractFile.Terms next =
                  before.size() == 1 && after.size() == 1
                      ? after.values().iterator().next()
                      : after.get(each.getKey());
              List<SchemaChange> differences =
                  contractOf(each.getValue())
                      .differencesTo(next == null ? empty : contractOf(next), DriftRule.DEFAULT);
              return diff(
                  each.getKey().isEmpty() ? proposed.toString() : each.getKey(),
                  differences,
                  List::of);
            })
        .toList();
  }

  private Diff ofTable(TableName table, boolean live, Map<String, ContractFile.Terms> next) {
    Configuration configuration = file.load(Flags.CATALOGS_ONLY);
    TableResult read = live ? TableArgument.read(table, configuration) : null;
    Contract before =
        read == null
            ? select(schemasIn(Path.of(old)), Path.of(old), table)
            : Contract.of(schemasOf(read));
    DriftRule rule =
        DriftRule.of(read == null ? configuration.policyFor(table) : read.poll().policy());
    return diff(
        table.toString(),
        before.differencesTo(select(next, proposed, table), rule),
        () ->
            url == null
                ? Readers.declared(table, configuration)
                : Readers.knownTo(ServiceClient.at(url), table));
  }

  private static Diff diff(
      String name, List<SchemaChange> differences, Supplier<List<String>> readers) {
    boolean breaking = differences.stream().anyMatch(SchemaChange::breaking);
    return new Diff(name, breaking, differences, breaking ? readers.get() : List.of());
  }

  private static List<String> notesOf(Diff diff) {
    List<String> notes =
        diff.differences().stream()
            .sorted(comparing(change -> !change.breaking()))
            .map(
                change ->
                    (change.breaking() ? "breaking: " : "harmless: ")
                        + DriftMessages.describe(change))
            .collect(toCollection(ArrayList::new));
    if (!diff.downstream().isEmpty()) {
      notes.add(
          "this reaches "
              + Text.count(diff.downstream().size(), "table")
              + " downstream: "
              + String.join(", ", diff.downstream()));
    }
    return notes.isEmpty() ? List.of("no difference") : notes;
  }

  private static Map<String, ContractFile.Terms> schemasIn(Path contract) {
    if (Files.notExists(contract)) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE, "There is no file " + contract + ". Check the path.");
    }
    Map<String, ContractFile.Terms> terms = ContractFile.readAll(contract);
    if (terms.isEmpty() || terms.values().stream().anyMatch(each -> each.contract() == null)) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE,
          contract + " pins no schema. Give a contract in bergwatch's format, or in ODCS.");
    }
    return terms;
  }

  private static Contract select(
      Map<String, ContractFile.Terms> terms, Path contract, TableName table) {
    return contractOf(
        ContractFile.select(terms, table)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        ExitStatus.BAD_USAGE, Text.sentence(ContractFile.whyNone(contract)))));
  }

  private static Contract contractOf(ContractFile.Terms terms) {
    return requireNonNull(terms.contract());
  }

  private static Schemas schemasOf(TableResult table) {
    return Optional.ofNullable(table.details().state(Schemas.KEY))
        .orElseThrow(
            () ->
                new CommandFailure(
                    ExitStatus.UNREADABLE,
                    table.table() + " has no Iceberg metadata, so no schema to compare."));
  }
}
