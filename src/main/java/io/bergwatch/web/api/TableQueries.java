package io.bergwatch.web.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.query.DetailsReader;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.StateText;
import io.bergwatch.query.StatusView;
import io.bergwatch.query.TableState;
import io.bergwatch.query.lineage.Lineage;
import io.bergwatch.query.upkeep.Advice;
import io.bergwatch.query.upkeep.SharedLocations;
import io.bergwatch.query.upkeep.Upkeep;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.Schemas;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Singleton
public record TableQueries(
    StatusLookup lookup,
    DetailsReader details,
    Lineage lineage,
    IncidentQueries incidents,
    ConfigurationSource configuration,
    Clock clock) {
  public static final List<String> PARAMETERS =
      Stream.concat(NameFilter.PARAMETERS.stream(), Stream.of("state", "order", "limit", "after"))
          .toList();

  private enum Order {
    NAME,
    WORST
  }

  /** Makes one pass over all tables, and builds summaries only for those on the page. */
  public TableList list(Parameters parameters) {
    NameFilter filter = new NameFilter(parameters);
    TableState wanted = parameters.choice("state", TableState.ALL, TableState::code).orElse(null);
    Order order = parameters.choice("order", Order.class).orElse(Order.NAME);
    Paging<TableStatus> paging = new Paging<>(parameters);
    ReadModel model = lookup.model();
    StatusView view = model.viewAt(clock.instant());
    Facets.Collector facets = new Facets.Collector();
    Map<TableState, Integer> states = new LinkedHashMap<>();
    AtomicInteger matching = new AtomicInteger();
    TableState.ALL.forEach(state -> states.put(state, 0));
    model.forEachTable(
        (name, status) -> {
          TableName table = status.table();
          facets.add(table.catalog(), table, status.team());
          if (filter.matches(name, table.catalog(), table, status.team())) {
            TableState state = view.state(status);
            List<TableState> problems = StatusView.problems(status);
            matching.incrementAndGet();
            problems.forEach(problem -> states.merge(problem, 1, Integer::sum));
            states.merge(state, problems.contains(state) ? 0 : 1, Integer::sum);
            if (wanted == null || wanted.equals(state) || problems.contains(wanted)) {
              paging.add(order == Order.WORST ? rank(status, state) : 0, name, status);
            }
          }
        });
    List<TableSummary> page =
        paging
            .items()
            .map(
                status ->
                    TableSummary.of(
                        status,
                        view,
                        model.snoozes(),
                        configuration.current().rulesFor(status),
                        null))
            .toList();
    return new TableList(
        page,
        paging.next(),
        paging.previous(),
        paging.total(),
        matching.get(),
        states,
        facets.facets());
  }

  /** Empty if the table is no longer watched. */
  public Optional<TableState> stateOf(TableName table) {
    return lookup.model().table(table).map(lookup.model().viewAt(clock.instant())::state);
  }

  public boolean isWatched(String name) {
    return lookup.model().table(name).isPresent();
  }

  public TableProfile report(String name) {
    TableStatus status = lookup.table(name);
    return report(status, details.of(status.table()));
  }

  TableProfile report(TableStatus status, Optional<TableDetails> history) {
    ReadModel model = lookup.model();
    Configuration current = configuration.current();
    Policy policy =
        history.map(TableDetails::policy).orElseGet(() -> current.rulesFor(status).policy());
    Optional<TableFacts> facts = Optional.ofNullable(status.facts());

    Collection<Incident> all =
        Stream.concat(
                status.incidents().open().stream(),
                history.stream().flatMap(each -> each.resolvedIncidents().stream()))
            .collect(toMap(Incident::id, incident -> incident, (open, resolved) -> resolved))
            .values();
    StatusView view = model.viewAt(clock.instant());
    return new TableProfile(
        TableSummary.of(
            status, view, model.snoozes(), current.rulesFor(status), history.orElse(null)),
        StateText.of(status, view).remedy(),
        status.polledAt(),
        facts.flatMap(known -> VisibleActivity.of(known, Signals.scopeOf(policy))).orElse(null),
        facts.map(TableFacts::deltaLog).map(DeltaFacts.Log::activity).orElse(null),
        facts.map(TableQueries::layout).orElse(null),
        incidents.report(all.stream()),
        current.explain(status.table(), status.ruleProperties()).settings(),
        advice(status, model),
        lineage.graph().upstream(status.table()),
        lineage.graph().downstream(status.table()),
        history.map(each -> FreshnessSignal.rhythmOf(each).describe()).orElse(null),
        history.map(TableQueries::fields).orElse(null),
        history.map(TableQueries::schemaChanges).orElse(null),
        history.map(TableQueries::unaccepted).orElse(null),
        history.map(TableDetails::commits).orElse(null),
        history.map(TableDetails::otherChanges).orElse(null));
  }

  private List<Advice> advice(TableStatus status, ReadModel model) {
    String location = locationOf(status);
    // Comparing every location in full would be most of the cost of a page in a large lake.
    String folder = location.replaceAll("/+$", "").replaceAll(".*/", "");
    SharedLocations locations = new SharedLocations();
    if (!location.isEmpty() && model.catalogs().size() > 1) {
      model.tables().stream()
          .filter(other -> locationOf(other).contains(folder))
          .forEach(other -> locations.add(other.table(), other.facts()));
    }
    return Stream.concat(
            Upkeep.advise(status.table(), status.facts(), clock.instant()).stream(),
            locations.advise(status.table(), status.facts()).stream())
        .toList();
  }

  private static String locationOf(TableStatus status) {
    IcebergFacts iceberg = status.iceberg();
    return iceberg == null || status.droppedAt() != null
        ? ""
        : requireNonNullElse(iceberg.location(), "");
  }

  /** By state, and within a state the table with the most severe incident first. */
  private static long rank(TableStatus status, TableState state) {
    int worst = -1;
    for (Incident incident : status.incidents().open()) {
      worst = Math.max(worst, incident.severity().compareTo(Severity.INFO));
    }
    return 10L * state.rank() - worst;
  }

  private static TableProfile.@Nullable Layout layout(TableFacts facts) {
    IcebergFacts iceberg = facts.iceberg();
    return iceberg == null
        ? null
        : new TableProfile.Layout(
            facts.branch(),
            iceberg.tableUuid(),
            iceberg.partitionSpec(),
            iceberg.sortOrder(),
            iceberg.footprint());
  }

  private static List<TableProfile.Field> fields(TableDetails history) {
    Schemas schemas = history.state(Schemas.KEY);
    if (schemas == null) {
      return List.of();
    }
    TableSchema schema = schemas.current();
    Map<Integer, String> paths = schema.paths();
    return schema.columns().stream()
        .map(column -> new TableProfile.Field(column, requireNonNull(paths.get(column.id()))))
        .toList();
  }

  private static List<SchemaChange> schemaChanges(TableDetails history) {
    return history.otherChanges().stream()
        .filter(Change.FieldChange.class::isInstance)
        .map(change -> ((Change.FieldChange) change).field())
        .toList();
  }

  private static List<SchemaChange> unaccepted(TableDetails history) {
    Schemas schemas = history.state(Schemas.KEY);
    return schemas == null ? List.of() : schemas.breakingChanges(DriftRule.of(history.policy()));
  }
}
