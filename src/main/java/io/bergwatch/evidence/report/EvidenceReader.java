package io.bergwatch.evidence.report;

import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.evidence.store.EvidenceException;
import io.bergwatch.evidence.store.EvidenceTables;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.model.incident.Incident;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Answers questions from the evidence tables, one at a time so that its memory is bounded. It
 * writes nothing.
 */
public final class EvidenceReader {
  private final Supplier<Optional<EvidenceSettings>> settings;

  /** The settings are empty while no evidence is kept. */
  public EvidenceReader(Supplier<Optional<EvidenceSettings>> settings) {
    this.settings = settings;
  }

  public boolean isOn() {
    return settings.get().isPresent();
  }

  /** Throws {@link EvidenceException}. */
  public synchronized PeriodReport report(ReportQuery query) {
    return EvidenceTables.use(
        settings
            .get()
            .orElseThrow(
                () ->
                    new EvidenceException(
                        "No evidence is kept. Name a catalog for it under evidence in the configuration.")),
        tables -> ReportBuilder.build(query, tables));
  }

  /**
   * Passes on at least the resolved incidents with that id, or any if it is null, that were open
   * between those times.
   */
  public synchronized void resolvedIncidents(
      @Nullable String id, Instant since, Instant until, Consumer<Incident> incidents) {
    settings
        .get()
        .ifPresent(
            located ->
                EvidenceTables.use(
                    located,
                    tables -> {
                      tables
                          .find(Layouts.INCIDENTS)
                          .ifPresent(
                              table ->
                                  IncidentHistory.resolved(id, since, until, table, incidents));
                      return true;
                    }));
  }
}
