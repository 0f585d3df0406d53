package io.bergwatch.cli.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.cli.scan.Patience;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.signal.uniform.UniformRule;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.history.TableReader;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads some tables of one catalog as the service would, and judges each signal by them. */
final class TableChecks {
  /**
   * Past this, the fault is the catalog's or the store's, and each further try may take a timeout.
   */
  private static final int MOST_SHARED_FAILURES_IN_A_ROW = 3;

  private final Configuration configuration;
  private final Catalog catalog;
  private final Patience patience;
  private final Map<String, CheckResults> stores = new TreeMap<>();
  private final CheckResults freshness = new CheckResults();
  private final CheckResults drift = new CheckResults();
  private final CheckResults uniform = new CheckResults();
  private int sharedFailuresInARow;

  TableChecks(Configuration configuration, Catalog catalog, Patience patience) {
    this.configuration = configuration;
    this.catalog = catalog;
    this.patience = patience;
  }

  List<Diagnosis> of(String name, List<TableName> tables) {
    for (TableName table : tables) {
      if (sharedFailuresInARow == MOST_SHARED_FAILURES_IN_A_ROW) {
        break;
      }
      boolean shared = examine(table).filter(problem -> problem.code().shared()).isPresent();
      sharedFailuresInARow = shared ? sharedFailuresInARow + 1 : 0;
    }
    List<Diagnosis> diagnoses = new ArrayList<>();
    stores.forEach(
        (store, tally) -> diagnoses.add(tally.diagnosis(name, Check.STORE, store + ": ")));
    diagnoses.add(freshness.diagnosis(name, Check.FRESHNESS, ""));
    diagnoses.add(drift.diagnosis(name, Check.SCHEMA_DRIFT, ""));
    diagnoses.add(uniform.diagnosis(name, Check.UNIFORM_LAG, ""));
    return diagnoses;
  }

  /** Returns what kept the table, or its store, from being read. */
  private Optional<Problem> examine(TableName table) {
    Policy policy = configuration.policyFor(table);
    Pointer pointer = null;
    try {
      Pointer found = patience.attempt(() -> locate(table));
      pointer = found;
      Storage storage = catalog.storage(table);
      TableFacts facts =
          patience
              .attempt(() -> TableReader.read(found, null, storage, ReadScope.of(policy)))
              .orElseThrow()
              .facts();
      judgeFreshness(table, facts, policy);
      judgeUniform(table, facts, policy.uniform());
      return judgeFiles(table, found, storage);
    } catch (RuntimeException e) {
      Problem problem = Problem.of(e);
      freshness.fails(table, problem);
      drift.fails(table, problem);
      if (pointer != null && pointer.delta() != null) {
        uniform.fails(table, problem);
      }
      if (pointer != null
          && problem.code() != Reason.CORRUPT
          && problem.code() != Reason.TOO_LARGE) {
        storeOf(pointer).fails(table, problem);
      }
      return Optional.of(problem);
    }
  }

  private Pointer locate(TableName table) {
    return Lookup.pointerOf(table, catalog.locate(List.of(table), Map.of()).get(table));
  }

  private void judgeFreshness(TableName table, TableFacts facts, Policy policy) {
    Activity activity = VisibleActivity.of(facts, policy.uniform()).orElse(null);
    if (activity == null) {
      freshness.fails(table, requireNonNull(requireNonNull(facts.delta()).problem()));
      return;
    }
    freshness.works(table);
    facts.warnings().forEach(warning -> freshness.warns(table, warning.code(), warning.message()));
    if (activity.lastData().bound() == LastChange.Bound.AT_MOST) {
      freshness.warns(
          table,
          "inexact_time",
          "The history that can be read does not reach the last change of data, so the table cannot be proved"
              + " fresh until its next one. Keep snapshots for longer than the time between loads.");
    }
    if (policy.freshness() == null) {
      freshness.warns(
          table,
          "no_rule",
          "With no freshness rule it is measured but never stale. Add one, or see 'bergwatch suggest'.");
    }
  }

  private void judgeUniform(TableName table, TableFacts facts, UniformRule rule) {
    DeltaFacts delta = facts.delta();
    if (delta == null
        || !rule.enabled()
        || (delta.log() != null && !delta.log().uniformEnabled())) {
      return;
    }
    if (delta.problem() != null) {
      uniform.fails(table, delta.problem());
    } else if (delta.convertedVersion() == null) {
      uniform.warns(
          table,
          "never_converted",
          "UniForm is on, but no Delta version has been converted. Write to the table by its name, not its path.");
    } else {
      uniform.works(table);
    }
  }

  /** A REST catalog hands over the current metadata, so a read can succeed without the store. */
  private Optional<Problem> judgeFiles(TableName table, Pointer pointer, Storage storage) {
    Problem problem = unreadableFile(pointer, storage);
    if (problem == null) {
      storeOf(pointer).works(table);
      drift.works(table);
    } else {
      storeOf(pointer).warns(table, problem);
      drift.warns(
          table,
          "no_history",
          "Without its earlier metadata files, a change that is undone between two polls can go unseen."
              + " Mend the store's fault above.");
    }
    return Optional.ofNullable(problem);
  }

  private static @Nullable Problem unreadableFile(Pointer pointer, Storage storage) {
    String location = pointer.metadataLocation();
    if (location == null || pointer.metadata() == null) {
      return null;
    }
    try (InputStream file = storage.open(location)) {
      var unused = file.read();
      return null;
    } catch (IOException e) {
      return JsonFiles.failure(location, e).problem();
    } catch (ReadException e) {
      return e.problem();
    }
  }

  private CheckResults storeOf(Pointer pointer) {
    String location =
        pointer.metadataLocation() != null ? pointer.metadataLocation() : pointer.tableLocation();
    String normal = Locations.normalize(requireNonNullElse(location, "/"));
    String store =
        Locations.scheme(normal).equals("file")
            ? "local files"
            : normal.replaceFirst("(://[^/]*).*", "$1");
    return stores.computeIfAbsent(store, name -> new CheckResults());
  }
}
