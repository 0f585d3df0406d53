package io.bergwatch.cli.doctor;

import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.evidence.store.EvidenceException;
import io.bergwatch.evidence.store.EvidenceTables;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.text.Text;
import java.util.List;

/**
 * Whether the evidence tables in the named catalog can be read, and are bergwatch's own. Writing is
 * not tried.
 */
final class EvidenceCheck {
  private EvidenceCheck() {}

  /** Empty if the configuration names no catalog for them. */
  static List<Diagnosis> of(EvidenceSettings settings) {
    CatalogSettings catalog = settings.catalog();
    if (catalog == null) {
      return List.of();
    }
    String place = catalog.name() + "." + String.join(".", settings.namespace());
    try {
      String state =
          EvidenceTables.use(
              settings,
              tables -> {
                Layouts.ALL.forEach(tables::find);
                return tables
                    .find(Layouts.TABLE_STATES)
                    .map(table -> table.position().through())
                    .map(through -> "recorded through " + Text.time(through))
                    .orElse("where the service will create its tables, if it may write");
              });
      return List.of(
          new Diagnosis(
              null, Check.EVIDENCE, Support.SUPPORTED, "in " + place + ", " + state, List.of()));
    } catch (EvidenceException e) {
      return List.of(
          new Diagnosis(
              null,
              Check.EVIDENCE,
              Support.UNSUPPORTED,
              "none can be kept in " + place,
              List.of(Diagnosis.Fault.of("evidence_unavailable", String.valueOf(e.getMessage())))));
    }
  }
}
