package io.bergwatch.cli.check;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.config.ContractFile;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.Schemas;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a table's schema differs from the one that a rule pins.
 *
 * @param differences from the contract to the table; null when the two cannot be compared
 * @param error why they cannot
 */
public record ContractReport(
    String file, @Nullable List<SchemaChange> differences, @Nullable String error) {
  /** Null for a file that pins no schema. Throws if the file is malformed. */
  static @Nullable ContractReport of(Path file, TableResult result) {
    ContractFile.Terms terms = ContractFile.read(file, result.table()).orElse(null);
    Schemas schemas = result.details().state(Schemas.KEY);
    if (terms != null && terms.contract() == null) {
      return null;
    }
    if (terms == null || schemas == null) {
      return new ContractReport(
          file.toString(),
          null,
          terms == null
              ? ContractFile.whyNone(file)
              : "there is no Iceberg schema to compare with the contract " + file);
    }
    return new ContractReport(
        file.toString(),
        requireNonNull(terms.contract())
            .differencesTo(schemas, DriftRule.of(result.poll().policy())),
        null);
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
