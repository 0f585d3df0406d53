package io.bergwatch.source.manifest;

import io.bergwatch.config.TestConfiguration;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Signals;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.LocalStorage;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.util.function.BooleanSupplier;

/** Reads a local table's manifests as a poll does. */
public final class Scans {
  private Scans() {}

  public static ManifestScan of(
      String metadataLocation,
      ManifestQuery query,
      ManifestScan earlier,
      Storage storage,
      BooleanSupplier timeIsUp) {
    Branch branch = Branch.of(MetadataFile.read(new LocalStorage(), metadataLocation), "main");
    return ManifestScanner.scan(
        new ManifestRequest(
            TableName.parse("lake.db.t"), query, metadataLocation, branch, Instant.EPOCH),
        earlier,
        storage,
        timeIsUp);
  }

  public static ManifestQuery queryOf(String rule) {
    return Signals.scopeOf(TestConfiguration.policy(rule)).manifests();
  }
}
