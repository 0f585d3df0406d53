package io.bergwatch.model.event;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.support.text.Digest;

/** Record keys. A table's is its name, which never starts with a dot; all others do. */
public final class Keys {
  public static final String SNOOZES = ".snoozes";

  public static final String EXPECTED_CHANGES = ".expected";
  public static final String ENDED_SESSIONS = ".sessions";
  private static final int RUN_KEYS = 1_024;

  public static String ofDeliveries(String incidentId) {
    return ".deliveries." + incidentId;
  }

  /** Runs share a fixed number of keys, so that their state needs no clean-up. */
  public static String ofRun(String runId) {
    return ".runs." + Math.floorMod(runId.hashCode(), RUN_KEYS);
  }

  public static String ofDataset(Dataset dataset) {
    return ".dataset." + Digest.of(dataset.id());
  }

  public static String ofCatalog(String catalog) {
    return ".catalog." + catalog;
  }

  /** The key of the table or catalog that the incident is about. */
  public static String of(Incident incident) {
    return incident.table() == null ? ofCatalog(incident.catalog()) : incident.table().toString();
  }
}
