package io.bergwatch.cli.suggest;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.freshness.Expectation;
import io.bergwatch.signal.freshness.FreshnessClock;
import io.bergwatch.signal.freshness.FreshnessRule;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.freshness.rhythm.Arrivals;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.TextTable;
import io.bergwatch.support.yaml.YamlText;
import java.io.PrintWriter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rules that a table's past and its partitions suggest.
 *
 * @param freshness as YAML; null when nothing can be suggested
 * @param reason what was learned, or why nothing was
 * @param eventTime as YAML; null unless the table is partitioned by a time
 */
public record Suggestion(
    TableName table,
    @Nullable String freshness,
    String reason,
    boolean readable,
    @Nullable String eventTime) {
  private static final int MIN_DELETES = 2;
  private static final Duration MAX_OVERWRITE_LENGTH = Duration.ofMinutes(10);

  private record Group(@Nullable String freshness, String reason) {}

  public static Suggestion of(TableResult result) {
    Failure failure = result.status().failure();
    if (failure != null) {
      return new Suggestion(
          result.table(), null, "unreadable: " + failure.problem().message(), false, null);
    }
    TableFacts facts = requireNonNull(result.status().facts());
    Policy policy = result.poll().policy();
    boolean fromDelta =
        facts.deltaLog() != null && VisibleActivity.followsDelta(facts, Signals.scopeOf(policy));
    List<Instant> loads = times(FreshnessClock.LOAD, result, fromDelta);
    boolean byLoads =
        FreshnessRule.clockOf(policy) == FreshnessClock.LOAD
            || hasRegularDeletes(times(FreshnessClock.DATA, result, fromDelta), loads);
    Rhythm rhythm =
        byLoads
            ? Rhythm.learn(
                Arrivals.NONE.with(loads),
                FreshnessRule.auto(policy).orElse(Expectation.Auto.DEFAULT))
            : FreshnessSignal.rhythmOf(result.details());
    String reason =
        rhythm.describe()
            + (byLoads ? "; deletes would keep it fresh, so it needs clock: load" : "");
    String eventTime =
        Optional.ofNullable(result.manifests())
            .map(manifests -> manifests.request().branch())
            .flatMap(EventTimeSuggestion::of)
            .orElse(null);
    if (rhythm instanceof Rhythm.Unknown) {
      return new Suggestion(result.table(), null, reason, true, eventTime);
    }
    String limit = rhythm.fixedLimit().map(Durations::print).orElse("auto");
    String rule = "{max-age: " + limit + (byLoads ? ", clock: load}" : "}");
    return new Suggestion(result.table(), rule, reason, true, eventTime);
  }

  private static List<Instant> times(FreshnessClock clock, TableResult result, boolean fromDelta) {
    return clock.commitsIn(result.changes(), fromDelta).map(HistoryEntry::at).toList();
  }

  /** A delete that a load follows at once is half of an overwrite, and does not count. */
  private static boolean hasRegularDeletes(List<Instant> dataChanges, List<Instant> loads) {
    NavigableSet<Instant> sorted = new TreeSet<>(loads);
    return dataChanges.stream()
            .filter(at -> sorted.subSet(at, at.plus(MAX_OVERWRITE_LENGTH)).isEmpty())
            .count()
        >= MIN_DELETES;
  }

  /** Prints the {@code rules} of a configuration file, one for all tables that are alike. */
  public static void print(List<Suggestion> suggestions, PrintWriter out) {
    Map<Group, List<TableName>> groups = new LinkedHashMap<>();
    for (Suggestion each : suggestions) {
      groups
          .computeIfAbsent(new Group(each.freshness, each.reason), any -> new ArrayList<>())
          .add(each.table);
    }
    out.println("rules:");
    groups.forEach(
        (group, tables) -> {
          if (group.freshness() != null) {
            printRule(group.reason(), tables, "freshness: " + group.freshness(), out);
          }
        });
    Map<String, List<TableName>> byEventTime =
        suggestions.stream()
            .filter(each -> each.eventTime != null)
            .collect(
                groupingBy(
                    each -> requireNonNull(each.eventTime),
                    LinkedHashMap::new,
                    Collectors.mapping(Suggestion::table, Collectors.toList())));
    byEventTime.forEach(
        (rule, tables) ->
            printRule(
                "from the partition spec; try it with check before you rely on it",
                tables,
                "event-time: " + rule,
                out));
    suggestions.stream()
        .filter(each -> each.freshness == null)
        .forEach(
            each ->
                out.println(
                    comment(
                        (each.eventTime == null ? "no rule for " : "no freshness rule for ")
                            + each.table
                            + ": "
                            + each.reason)));
  }

  private static void printRule(
      String reason, List<TableName> tables, String section, PrintWriter out) {
    out.println(comment(reason));
    out.println("  - match:");
    tables.forEach(
        table -> out.println("      - " + YamlText.quote(TablePattern.of(table).toString())));
    out.println("    " + section);
  }

  private static String comment(String text) {
    return "  # " + TextTable.printable(text);
  }
}
