package io.bergwatch.cli.check;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.config.Contract;
import io.bergwatch.config.ContractFile;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.SchemaChange.Kind;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.Schemas;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a table's schema differs from the one that a rule pins.
 *
 * @param differences from the contract to the table; null when the two cannot be compared
 * @param error why they cannot
 */
public record ContractReport(
    String file, @Nullable List<SchemaChange> differences, @Nullable String error) {
  /** A contract says nothing of these. */
  private static final Set<Kind> UNPINNED = Set.of(Kind.DOC_CHANGED, Kind.DEFAULT_CHANGED);

  static ContractReport of(Path file, TableResult result) {
    Contract contract = ContractFile.read(file).orElse(null);
    Schemas schemas = result.details().state(Schemas.KEY);
    if (contract == null || schemas == null) {
      String error =
          contract == null
              ? "the contract %s does not exist: write it with 'bergwatch contract --write'"
              : "there is no Iceberg schema to compare with the contract %s";
      return new ContractReport(file.toString(), null, error.formatted(file));
    }
    List<SchemaChange> differences =
        Schemas.accepting(contract.expectedOf(schemas.current(), result.history()))
            .stepTo(schemas.current(), DriftRule.of(result.poll().policy()))
            .stream()
            .filter(change -> !UNPINNED.contains(change.kind()))
            .toList();
    return new ContractReport(file.toString(), differences, null);
  }

  boolean broken() {
    return differences != null && differences.stream().anyMatch(SchemaChange::breaking);
  }

  List<String> notes() {
    if (differences == null) {
      return List.of(requireNonNull(error));
    }
    return differences.stream()
        .map(
            change ->
                (change.breaking() ? "breaks " : "differs harmlessly from ")
                    + file
                    + ": "
                    + DriftMessages.describe(change))
        .toList();
  }
}
