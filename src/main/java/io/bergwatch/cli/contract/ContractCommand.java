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
    description = "Print a table's schema as a contract, for check to enforce.")
public final class ContractCommand implements Callable<Integer> {
  /** With no text, {@code lack} says why. */
  private record Contract(TableName table, @Nullable String text, String lack) {}

  @Mixin private ScanOptions survey = new ScanOptions();

  @Option(names = "--write", description = "Write, or replace, the files that the rules name.")
  private boolean write;

  @Override
  public Integer call() {
    LakeScan.Result<Contract> result = survey.run(scope -> scope, ContractCommand::contractOf);
    List<Contract> wanted =
        result.tables().stream()
            .filter(contract -> !write || fileOf(contract).isPresent())
            .toList();
    if (write && wanted.isEmpty() && !result.tables().isEmpty()) {
      throw misuse(
          "No rule names a contract for these tables. Add one, as in contract: \"contracts/{table}.yaml\".");
    }
    if (!write && wanted.size() > 1) {
      throw misuse(
          "A contract is of one table, and there are "
              + wanted.size()
              + ". Choose one with --table, or give --write.");
    }
    wanted.stream()
        .filter(contract -> contract.text() == null)
        .forEach(contract -> survey.complain(contract.table() + ": " + contract.lack()));
    List<Contract> made = wanted.stream().filter(contract -> contract.text() != null).toList();
    if (write) {
      byFile(made).forEach(this::write);
    } else {
      made.forEach(contract -> survey.out().append(contract.text()).flush());
    }
    return ScanOptions.exitStatus(
        new LakeScan.Result<>(wanted, result.unlisted()), contract -> contract.text() != null);
  }

  private static Contract contractOf(TableResult look) {
    Schemas schemas = look.details().state(Schemas.KEY);
    Failure failure = look.status().failure();
    return new Contract(
        look.table(),
        schemas == null ? null : ContractFile.write(schemas.current()),
        failure == null
            ? "it has no Iceberg metadata, so no schema to pin"
            : failure.problem().message());
  }

  private Optional<Path> fileOf(Contract contract) {
    return survey.configuration().contractOf(contract.table());
  }

  private Map<Path, Contract> byFile(List<Contract> contracts) {
    Map<Path, Contract> files = new TreeMap<>();
    for (Contract contract : contracts) {
      Path file = fileOf(contract).orElseThrow();
      Contract other = files.putIfAbsent(file, contract);
      if (other != null && !Objects.equals(other.text(), contract.text())) {
        throw misuse(
            "%s and %s have different schemas but one contract, %s. Choose one with --table, or put {table} in the path."
                .formatted(other.table(), contract.table(), file));
      }
    }
    return files;
  }

  private void write(Path file, Contract contract) {
    try {
      Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Files.writeString(file, contract.text());
    } catch (IOException e) {
      throw misuse(
          "The contract "
              + file
              + " cannot be written ("
              + e.getClass().getSimpleName()
              + "). Check its folder.");
    }
    survey.out().println("Wrote " + file);
  }

  private static CommandFailure misuse(String message) {
    return new CommandFailure(ExitStatus.BAD_USAGE, TextTable.printable(message));
  }
}
