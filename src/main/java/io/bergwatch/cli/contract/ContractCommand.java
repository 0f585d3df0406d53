package io.bergwatch.cli.contract;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.cli.scan.ScanOptions;
import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.config.ContractFile;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.schema.Contract;
import io.bergwatch.signal.schema.Schemas;
import io.bergwatch.support.text.TextTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "contract",
    description = "Print a table's schema as a contract, for check and the service to enforce.",
    subcommands = ContractDiffCommand.class)
public final class ContractCommand implements Callable<Integer> {
  /** {@code error} says why, if there is no text. */
  private record Draft(TableName table, @Nullable String text, String error) {}

  @Mixin private ScanOptions scan = new ScanOptions();

  @Option(names = "--write", description = "Write, or replace, the files that the rules name.")
  private boolean write;

  @Override
  public Integer call() {
    LakeScan.Result<Draft> results =
        scan.run(
            scope -> scope.withRecentCommits(0).withFullHistory(true), ContractCommand::contractOf);
    List<Draft> wanted =
        results.tables().stream()
            .filter(contract -> !write || fileOf(contract).isPresent())
            .toList();
    if (write && wanted.isEmpty() && !results.tables().isEmpty()) {
      throw usageError(
          "No rule names a contract for these tables. Add one, as in contract: \"contracts/{table}.yaml\".");
    }
    if (!write && wanted.size() > 1) {
      throw usageError(
          "A contract is of one table, and there are %d. Choose one with --table, or give --write."
              .formatted(wanted.size()));
    }
    wanted.stream()
        .filter(contract -> contract.text() == null)
        .forEach(contract -> scan.printError(contract.table() + ": " + contract.error()));
    List<Draft> made = wanted.stream().filter(contract -> contract.text() != null).toList();
    if (write) {
      byFile(made).forEach(this::write);
    } else {
      made.forEach(contract -> scan.out().append(contract.text()).flush());
    }
    return scan.exitStatus(
        new LakeScan.Result<>(wanted, results.unlisted()), contract -> contract.text() != null);
  }

  private static Draft contractOf(TableResult result) {
    Schemas schemas = result.details().state(Schemas.KEY);
    Failure failure = result.status().failure();
    return new Draft(
        result.table(),
        schemas == null ? null : ContractFile.write(Contract.of(schemas)),
        failure == null
            ? "it has no Iceberg metadata, so no schema to pin"
            : failure.problem().message());
  }

  private Optional<Path> fileOf(Draft contract) {
    return scan.configuration().contractOf(contract.table());
  }

  private Map<Path, Draft> byFile(List<Draft> contracts) {
    Map<Path, Draft> files = new TreeMap<>();
    for (Draft contract : contracts) {
      Path file = fileOf(contract).orElseThrow();
      if (ContractFile.isOfAnotherFormat(file)) {
        throw usageError(
            file
                + " is not in bergwatch's own format, and would be lost. Edit it by hand, or choose other tables with --table.");
      }
      Draft other = files.putIfAbsent(file, contract);
      if (other != null && !Objects.equals(other.text(), contract.text())) {
        throw usageError(
            "%s and %s have different schemas but one contract, %s. Choose one with --table, or put {table} in the path."
                .formatted(other.table(), contract.table(), file));
      }
    }
    return files;
  }

  private void write(Path file, Draft contract) {
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Files.writeString(file, contract.text());
    } catch (IOException e) {
      throw usageError(
          "The contract %s cannot be written (%s). Check its folder."
              .formatted(file, e.getClass().getSimpleName()));
    }
    scan.out().println("Wrote " + file);
  }

  private static CommandFailure usageError(String message) {
    return new CommandFailure(ExitStatus.BAD_USAGE, TextTable.printable(message));
  }
}
