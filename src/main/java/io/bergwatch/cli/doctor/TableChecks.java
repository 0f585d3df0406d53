package io.bergwatch.cli.doctor;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.cli.scan.CatalogScan;
import io.bergwatch.cli.scan.TableResult;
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
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Checks each signal, and each store, by the tables of one catalog that were read. */
final class TableChecks {
  private final CatalogScan catalog;
  private final Map<String, Problem> storesDown = new HashMap<>();
  private final Map<String, CheckResults> stores = new TreeMap<>();
  private final CheckResults freshness = new CheckResults();
  private final CheckResults drift = new CheckResults();
  private final CheckResults uniform = new CheckResults();
  private final ManifestChecks manifests = new ManifestChecks();

  TableChecks(CatalogScan catalog) {
    this.catalog = catalog;
  }

  List<Diagnosis> diagnoses(String name) {
    List<Diagnosis> diagnoses = new ArrayList<>();
    stores.forEach(
        (store, results) -> diagnoses.add(results.diagnosis(name, Check.STORE, store + ": ")));
    diagnoses.add(freshness.diagnosis(name, Check.FRESHNESS, ""));
    diagnoses.add(drift.diagnosis(name, Check.SCHEMA_DRIFT, ""));
    diagnoses.add(uniform.diagnosis(name, Check.UNIFORM_LAG, ""));
    diagnoses.addAll(manifests.diagnoses(name));
    return diagnoses;
  }

  void add(TableResult result) {
    TableName table = result.table();
    TableFacts facts = result.status().facts();
    Pointer pointer = result.pointer();
    if (facts != null) {
      checkFreshness(table, facts, result.poll().policy());
      checkUniform(table, facts, Signals.scopeOf(result.poll().policy()));
      checkFiles(table, requireNonNull(pointer));
      manifests.add(result);
      return;
    }
    Problem problem = requireNonNull(result.status().failure()).problem();
    freshness.fails(table, problem);
    drift.fails(table, problem);
    if (pointer != null && pointer.delta() != null) {
      uniform.fails(table, problem);
    }
    if (pointer != null && problem.code() != Reason.CORRUPT && problem.code() != Reason.TOO_LARGE) {
      store(storeOf(pointer)).fails(table, problem);
    }
  }

  private void checkFreshness(TableName table, TableFacts facts, Policy policy) {
    Activity activity = VisibleActivity.of(facts, Signals.scopeOf(policy)).orElse(null);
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
          "The history that can be read does not reach the last change of data, so the table cannot be proved fresh until its next one. Keep snapshots for longer than the time between loads.");
    }
    if (policy.rule(FreshnessRule.KEY) == null) {
      freshness.warns(
          table,
          "no_rule",
          "With no freshness rule it is measured but never stale. Add one, or see 'bergwatch suggest'.");
    }
  }

  private void checkUniform(TableName table, TableFacts facts, ReadScope scope) {
    DeltaFacts delta = facts.delta();
    if (delta == null
        || !scope.watchesDelta()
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
  private void checkFiles(TableName table, Pointer pointer) {
    String store = storeOf(pointer);
    // Each further try of a store that is down could take a whole timeout.
    Problem problem =
        storesDown.containsKey(store)
            ? storesDown.get(store)
            : unreadableFile(pointer, catalog.storage(table));
    if (problem != null && problem.code().shared()) {
      storesDown.put(store, problem);
    }
    if (problem == null) {
      store(store).works(table);
      drift.works(table);
    } else {
      store(store).warns(table, problem);
      drift.warns(
          table,
          "no_history",
          "Without its earlier metadata files, a change that is undone between two polls can go unseen. Fix the store's error above.");
    }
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

  private CheckResults store(String name) {
    return stores.computeIfAbsent(name, any -> new CheckResults());
  }

  private static String storeOf(Pointer pointer) {
    String location =
        pointer.metadataLocation() != null ? pointer.metadataLocation() : pointer.tableLocation();
    String normal = Locations.normalize(requireNonNullElse(location, "/"));
    return Locations.scheme(normal).equals("file")
        ? "local files"
        : normal.replaceFirst("(://[^/]*).*", "$1");
  }
}
