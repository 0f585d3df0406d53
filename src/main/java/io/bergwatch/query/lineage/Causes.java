package io.bergwatch.query.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.IncidentKinds;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Works out the attributions of a lake's findings. The result depends only on the statuses, so
 * every replica comes to the same one, in whichever order the tables were polled.
 */
public final class Causes {
  /**
   * What the attributions depend on.
   *
   * @param live whether the service is running. Otherwise no page is held back, and nothing is
   *     waited for.
   * @param complete false while some tables have yet to be read for the first time
   */
  public record Lake(
      LineageGraph graph,
      LearnedLineage learned,
      Function<TableName, Optional<TableStatus>> statuses,
      Audiences audiences,
      boolean live,
      boolean complete,
      Instant now) {}

  private final Lake lake;
  private final Roots roots;
  private final CauseNotes notes;
  private final Map<TableName, Flow> rootOfStale = new HashMap<>();
  private final Map<TableName, Map<TableName, Finding>> starvedByRoot = new HashMap<>();
  private final Set<TableName> concerned = new LinkedHashSet<>();

  /** The tables are those with a finding or an attribution, in the order of their names. */
  public Causes(Lake lake, Collection<TableStatus> tables) {
    this.lake = lake;
    this.roots = new Roots(lake.graph(), lake.statuses(), lake.now());
    this.notes = new CauseNotes(lake, roots);
    for (TableStatus table : tables) {
      concerned.add(table.table());
      Flow.missedDeadline(table)
          .ifPresent(
              finding -> roots.flowOf(table.table()).ifPresent(flow -> trace(flow, finding)));
    }
    concerned.addAll(starvedByRoot.keySet());
  }

  private void trace(Flow table, Finding finding) {
    Flow root = roots.rootOf(table);
    // An input that is within its own limit is no excuse for a run that failed.
    boolean explained = root.stoppedSince() != null || notes.failedRunOf(table).isEmpty();
    if (explained && !root.table().equals(table.table())) {
      rootOfStale.put(table.table(), root);
      starvedByRoot
          .computeIfAbsent(root.table(), first -> new HashMap<>())
          .put(table.table(), finding);
    }
  }

  /** The tables that have, or must get, attributions. */
  public Set<TableName> concerned() {
    return concerned;
  }

  /** The tables whose statuses were looked at to find the roots. */
  public Set<TableName> consulted() {
    return roots.consulted();
  }

  /** A finding is left out while its incident should wait for more to be known. */
  public List<Attribution> of(TableStatus table) {
    Set<IncidentKind> kinds = new TreeSet<>(IncidentKinds.ORDER);
    table.findings().stream()
        .filter(
            finding ->
                Attribution.appliesTo(finding.kind())
                    && !(finding.evidence() instanceof Evidence.StarvedTables))
        .forEach(finding -> kinds.add(finding.kind()));
    if (starvedByRoot.containsKey(table.table()) && table.droppedAt() == null) {
      kinds.add(roots.flowOf(table.table()).orElseThrow().rootKind());
    }
    return kinds.stream().flatMap(kind -> attribute(table, kind).stream()).toList();
  }

  private Optional<Attribution> attribute(TableStatus table, IncidentKind kind) {
    Optional<Attribution> stored = table.attributionsOrNone().of(kind);
    if (!lake.complete() && stored.isEmpty() && table.incidents().ofKind(kind).isEmpty()) {
      return Optional.empty();
    }
    Attribution before = stored.orElse(Attribution.empty(kind));
    if (kind.equals(IncidentKind.SCHEMA_DRIFT)) {
      return Optional.of(notes.ofSchemaChange(table));
    }
    Flow root = rootOfStale.get(table.table());
    return root != null && kind.equals(IncidentKind.STALE)
        ? asStarved(table, root, before)
        : Optional.of(asRoot(table, before));
  }

  private Optional<Attribution> asStarved(TableStatus table, Flow root, Attribution before) {
    Incident atRoot = root.status().incidents().ofKind(root.rootKind()).orElse(null);
    Finding finding = Flow.missedDeadline(table).orElseThrow();
    Attribution caused =
        Attribution.empty(IncidentKind.STALE)
            .withNote(notes.waitingOn(root))
            .withCausedBy(new Cause(root.table(), atRoot == null ? null : atRoot.id()));
    Optional<Incident> own = table.incidents().ofKind(IncidentKind.STALE);
    if (!lake.live() || own.filter(incident -> !incident.waiting()).isPresent()) {
      return Optional.of(caused);
    }
    if (atRoot != null && atRoot.waiting() && isCatchingUp(root.status())) {
      // The root pages by itself if it does not load in time, and until then they share one cause.
      return Optional.of(caused.withCausedBy(atRoot.causedBy()).withWaiting(true));
    }
    if (atRoot != null
        && !atRoot.waiting()
        && lake.audiences().standsFor(atRoot, table.table(), finding)) {
      return Optional.of(caused.withWaiting(true));
    }
    if (root.status().incidents().withheld()) {
      return Optional.of(caused);
    }
    // The root's incident is about to open, or to reach a pager.
    return own.map(
        incident ->
            waitUntil(caused.withCausedBy(incident.causedBy()), before, Attribution.MAX_WAIT));
  }

  private boolean isCatchingUp(TableStatus table) {
    return table
        .attributionsOrNone()
        .of(IncidentKind.STALE)
        .filter(Attribution::waiting)
        .isPresent();
  }

  private Attribution asRoot(TableStatus table, Attribution before) {
    IncidentKind kind = before.kind();
    Flow flow = roots.flowOf(table.table()).orElse(null);
    if (flow == null) {
      return Attribution.empty(kind);
    }
    Map<TableName, Finding> starved =
        flow.rootKind().equals(kind)
            ? starvedByRoot.getOrDefault(table.table(), Map.of())
            : Map.of();
    Optional<Finding> own =
        kind.equals(IncidentKind.STALE) ? Flow.missedDeadline(table) : table.finding(kind);
    Attribution attribution =
        notes
            .ofRoot(flow, kind, starved.size())
            .withStarvation(
                starved.isEmpty()
                    ? (own.isPresent() ? before.starvation() : null)
                    : lake.audiences()
                        .needs(
                            flow,
                            own.map(Finding::severity).orElse(null),
                            starved,
                            before.starvation()));
    boolean wasWaiting =
        before.waiting() && table.incidents().ofKind(kind).filter(Incident::waiting).isPresent();
    if (wasWaiting
        && roots.inputsOf(flow).stream()
            .anyMatch(input -> !input.hasNothingFor(flow) && leadsTo(before.causedBy(), input))) {
      Attribution catchingUp =
          waitUntil(attribution.withCausedBy(before.causedBy()), before, flow.allowance());
      return catchingUp.waiting()
          ? catchingUp.withNote(CauseNotes.catchingUp(requireNonNull(catchingUp.releaseAt())))
          : catchingUp.withCausedBy(null);
    }
    return attribution;
  }

  /** Whether the input is the cause, or could have had its data from there. */
  private boolean leadsTo(@Nullable Cause cause, Flow input) {
    return cause != null
        && (cause.table().equals(input.table())
            || notes.descendantsOf(cause.table()).contains(input.table()));
  }

  private Attribution waitUntil(Attribution attribution, Attribution before, Duration span) {
    Instant releaseAt = requireNonNullElse(before.releaseAt(), lake.now().plus(span));
    return lake.now().isBefore(releaseAt) && before.waiting()
        ? attribution.withWaiting(true).withReleaseAt(releaseAt)
        : attribution;
  }
}
