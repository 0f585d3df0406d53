package io.bergwatch.model.event;

import io.bergwatch.model.incident.Incident;

/** Record keys. A table's is its name, which never starts with a dot; all others do. */
public final class Keys {
  public static final String SNOOZES = ".snoozes";

  public static final String EXPECTED_CHANGES = ".expected";
  public static final String ENDED_SESSIONS = ".sessions";

  public static String ofDeliveries(String incidentId) {
    return ".deliveries." + incidentId;
  }

  public static String ofCatalog(String catalog) {
    return ".catalog." + catalog;
  }

  /** The key of the table or catalog that the incident is about. */
  public static String of(Incident incident) {
    return incident.table() == null ? ofCatalog(incident.catalog()) : incident.table().toString();
  }
}
