package io.bergwatch.cli.check;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.config.ContractFile;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.SchemaChange.Kind;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.Renumbering;
import io.bergwatch.signal.schema.Schemas;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a table's schema differs from the one that a rule pins.
 *
 * @param differences from the contract to the table; null when the table has no Iceberg schema, or
 *     could not be read
 */
public record ContractReport(String file, @Nullable List<SchemaChange> differences) {
  /** A contract says nothing of these. */
  private static final Set<Kind> UNPINNED = Set.of(Kind.DOC_CHANGED, Kind.DEFAULT_CHANGED);

  /** Compares by name, so that a contract also fits copies of a table with other field ids. */
  static ContractReport of(Path file, TableResult result) {
    TableSchema pinned = Renumbering.retire(ContractFile.read(file));
    Schemas schemas = result.details().state(Schemas.KEY);
    if (schemas == null) {
      return new ContractReport(file.toString(), null);
    }
    return new ContractReport(
        file.toString(),
        Schemas.accepting(pinned)
            .stepTo(schemas.current(), DriftRule.of(result.poll().policy()))
            .stream()
            .filter(change -> !UNPINNED.contains(change.kind()))
            .toList());
  }

  boolean broken() {
    return differences != null && differences.stream().anyMatch(SchemaChange::breaking);
  }

  List<String> notes() {
    if (differences == null) {
      return List.of("there is no Iceberg schema to hold against the contract " + file);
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
