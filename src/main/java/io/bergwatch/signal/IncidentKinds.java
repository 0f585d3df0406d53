package io.bergwatch.signal;

import static io.bergwatch.model.incident.IncidentKind.CATALOG_UNREACHABLE;
import static io.bergwatch.model.incident.IncidentKind.DROPPED;
import static io.bergwatch.model.incident.IncidentKind.RENAMED;
import static io.bergwatch.model.incident.IncidentKind.SCHEMA_DRIFT;
import static io.bergwatch.model.incident.IncidentKind.STALE;
import static io.bergwatch.model.incident.IncidentKind.UNIFORM_LAG;
import static io.bergwatch.model.incident.IncidentKind.UNOBSERVED;
import static io.bergwatch.model.incident.IncidentKind.UNREADABLE;
import static java.util.stream.Collectors.toMap;

import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.IncidentKind;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The kinds of incident: those of the signals, and those about reading a table or a catalog. */
public final class IncidentKinds {
  private static final Map<IncidentKind, KindDescription> DESCRIPTIONS =
      Stream.concat(
              Signals.ALL.stream().map(signal -> signal.definition().description()),
              Stream.of(
                  new KindDescription(
                      DROPPED,
                      "Dropped",
                      "bad",
                      "gone",
                      "dropped tables",
                      new KindDescription.Acceptance(
                          "Accept drop",
                          "bergwatch forgets the table, and the incident resolves.",
                          "The drop is accepted, and the table forgotten.")),
                  new KindDescription(
                      RENAMED,
                      "Renamed",
                      "warn",
                      "gone",
                      "renamed tables",
                      new KindDescription.Acceptance(
                          "Accept rename",
                          "bergwatch forgets the old name, and the incident resolves.",
                          "The rename is accepted, and the old name forgotten.")),
                  blind(UNREADABLE, "Unreadable", "barred", "unreadable tables"),
                  blind(
                      CATALOG_UNREACHABLE, "Catalog unreachable", "barred", "unreachable catalogs"),
                  blind(UNOBSERVED, "Unobserved", "blind", "unobserved catalogs")))
          .collect(toMap(KindDescription::kind, description -> description));

  /** In the order of the API's documentation, to which a new signal adds at the end. */
  public static final List<IncidentKind> ALL =
      Stream.concat(
              Stream.of(
                  STALE,
                  UNIFORM_LAG,
                  SCHEMA_DRIFT,
                  DROPPED,
                  UNREADABLE,
                  CATALOG_UNREACHABLE,
                  UNOBSERVED),
              Stream.concat(Signals.ALL.stream().map(Signal::kind), Stream.of(RENAMED)))
          .distinct()
          .toList();

  /** As in {@link #ALL}, after the kinds of a later release. */
  public static final Comparator<IncidentKind> ORDER =
      Comparator.<IncidentKind>comparingInt(ALL::indexOf).thenComparing(IncidentKind::code);

  /** Whether incidents of that kind say that a table's name is gone. */
  public static boolean isAboutAbsence(IncidentKind kind) {
    return kind.equals(DROPPED) || kind.equals(RENAMED);
  }

  /** A kind of a later release is shown by its code. */
  public static KindDescription describe(IncidentKind kind) {
    KindDescription known = DESCRIPTIONS.get(kind);
    String words = kind.code().replace('_', ' ');
    return known != null
        ? known
        : new KindDescription(kind, words, "warn", "warning", words + " incidents", null);
  }

  private static KindDescription blind(
      IncidentKind kind, String label, String icon, String plural) {
    return new KindDescription(kind, label, "blind", icon, plural, null);
  }

  public static boolean canBeAccepted(IncidentKind kind, Evidence evidence) {
    return describe(kind).acceptance() != null && evidence.canBeAccepted();
  }
}
