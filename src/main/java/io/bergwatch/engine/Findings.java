package io.bergwatch.engine;

import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.IncidentKind;
import java.time.Instant;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Collects what a look found, and the times at which looking again could find more. */
public final class Findings {
  private final Map<IncidentKind, Finding> byKind = new EnumMap<>(IncidentKind.class);
  private final Instant now;
  private @Nullable Instant recheckAt;

  /** For a look that began at that time. */
  public Findings(Instant now) {
    this.now = now;
  }

  /** The same finding for every kind. */
  public static Findings all(Instant now, Finding finding) {
    Findings findings = new Findings(now);
    for (IncidentKind kind : IncidentKind.values()) {
      findings.put(kind, finding);
    }
    return findings;
  }

  public Instant now() {
    return now;
  }

  public void put(IncidentKind kind, Finding finding) {
    byKind.put(kind, finding);
  }

  /** Whether the look began after that time. If not, it is a time to look again. */
  public boolean passed(Instant time) {
    if (now.isAfter(time)) {
      return true;
    }
    if (recheckAt == null || time.isBefore(recheckAt)) {
      recheckAt = time;
    }
    return false;
  }

  /** The earliest time that was asked about and had not passed. */
  public @Nullable Instant recheckAt() {
    return recheckAt;
  }

  @Nullable Finding get(IncidentKind kind) {
    return byKind.get(kind);
  }
}
