package io.bergwatch.config;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.model.table.Warning;
import io.bergwatch.signal.Percentage;
import io.bergwatch.signal.Setting;
import io.bergwatch.signal.SettingValues;
import io.bergwatch.signal.drop.DropRule;
import io.bergwatch.signal.drop.DropSettings;
import io.bergwatch.support.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** All rules in order, and what they come to for each table. */
public final class RuleBook {
  /**
   * What the rules of a table depend on. {@code table} is null unless it has a contract or a dbt
   * source.
   */
  private record Selection(
      BitSet rules, Map<String, String> properties, @Nullable TableName table) {}

  private final Rule topLevel;
  private final List<Rule> fileRules;
  private final Map<String, Rule> teams;
  private final OwnRules own;
  private final Rule commandLine;
  private final List<String> alwaysNotified;

  // Caches, so that a table is compared only with the few rules that can match its namespace.
  private final Map<List<String>, BitSet> candidatesByNamespace = new ConcurrentHashMap<>();
  private final Map<Selection, TableRules> resolved = new ConcurrentHashMap<>();

  RuleBook(
      Rule topLevel,
      List<Rule> fileRules,
      Map<String, Rule> teams,
      OwnRules own,
      Rule commandLine,
      List<String> alwaysNotified) {
    this.topLevel = topLevel;
    this.fileRules = fileRules;
    this.teams = teams;
    this.own = own;
    this.commandLine = commandLine;
    this.alwaysNotified = alwaysNotified;
  }

  TableRules of(TableName table, Map<String, String> properties) {
    BitSet matching = matching(table);
    Path contract = contractOf(table, matching);
    Selection selection =
        new Selection(
            matching,
            readsProperties() ? properties : Map.of(),
            contract == null && own.dbtRuleOf(table).isEmpty() ? null : table);
    return resolved.computeIfAbsent(
        selection,
        first -> {
          OwnRules.Found found = own.of(table, contract, selection.properties());
          AppliedRules applied = applied(matching, found.rules());
          SettingValues values = applied.values();
          return new TableRules(
              applied.policy(found.contract()),
              values
                  .get(GeneralSettings.OBJECTIVE)
                  .flatMap(objective -> objective)
                  .map(Percentage::share)
                  .orElse(null),
              values.get(GeneralSettings.DEPENDS_ON).orElse(List.of()),
              contract,
              Stream.concat(
                      found.warnings().stream(),
                      values.get(GeneralSettings.TEAM).flatMap(this::misspelt).stream())
                  .toList());
        });
  }

  private @Nullable Path contractOf(TableName table, BitSet matching) {
    for (int index = matching.length() - 1;
        index >= 0;
        index = matching.previousSetBit(index - 1)) {
      Optional<Optional<ContractPath>> given =
          fileRules.get(index).values().get(GeneralSettings.CONTRACT);
      if (given.isPresent()) {
        return given.get().map(path -> path.of(table)).orElse(null);
      }
    }
    return null;
  }

  /**
   * A team need not be defined, but a misspelling of one that is would silently go without its
   * receivers.
   */
  private Optional<Warning> misspelt(String team) {
    return teams.containsKey(team)
        ? Optional.empty()
        : Spelling.nearest(team, teams.keySet())
            .map(
                known ->
                    new Warning(
                        "unknown_team",
                        "Its team '%s' is not under teams, so the receivers of '%s' do not hear of it. Check the spelling."
                            .formatted(team, known)));
  }

  boolean readsProperties() {
    return own.properties().isOn();
  }

  /**
   * See {@link AppliedRules#highestSeverityToNotify}. It is the same for all tables of a policy.
   */
  Optional<Severity> highestSeverityToNotify(TableName table, Map<String, String> properties) {
    return applied(table, properties).highestSeverityToNotify();
  }

  Policy defaults() {
    return applied(new BitSet(), List.of()).policy(null);
  }

  /** Whether a rule, a team or a table's properties may set it. */
  boolean maySet(Setting<?> setting) {
    return own.properties().allows(setting.path())
        || Stream.concat(fileRules.stream(), teams.values().stream())
            .anyMatch(rule -> rule.values().has(setting));
  }

  /** The tables that must exist. */
  List<TableName> required() {
    return fileRules.stream()
        .filter(rule -> rule.values().get(DropSettings.REQUIRED).orElse(false))
        .flatMap(rule -> rule.match().stream())
        .flatMap(pattern -> pattern.literal().stream())
        .filter(table -> DropRule.of(of(table, Map.of()).policy()).required())
        .distinct()
        .toList();
  }

  Explanation explain(TableName table, Map<String, String> properties) {
    return Explanation.of(
        matching(table).stream().mapToObj(fileRules::get).toList(), applied(table, properties));
  }

  List<String> receiversOf(Predicate<Rule> relevant) {
    Set<String> receivers = new TreeSet<>(alwaysNotified);
    Stream.concat(fileRules.stream().filter(relevant), teams.values().stream())
        .forEach(rule -> rule.values().get(GeneralSettings.NOTIFY).ifPresent(receivers::addAll));
    return List.copyOf(receivers);
  }

  List<String> unmatched(Collection<TableName> tables, Predicate<Rule> relevant) {
    List<Set<TablePattern>> unused = new ArrayList<>();
    for (Rule rule : fileRules) {
      unused.add(new LinkedHashSet<>(relevant.test(rule) ? rule.match() : List.of()));
    }
    for (TableName table : tables) {
      candidates(table).stream()
          .forEach(index -> unused.get(index).removeIf(pattern -> pattern.matches(table)));
    }
    List<String> warnings = new ArrayList<>();
    for (int index = 0; index < fileRules.size(); index++) {
      for (TablePattern pattern : unused.get(index)) {
        warnings.add(
            "%s: the pattern '%s' matches no table: a name is catalog.namespace.table, letter case counts, and * stays within one part while ** spans any number"
                .formatted(fileRules.get(index).origin(), pattern));
      }
    }
    return warnings;
  }

  private AppliedRules applied(TableName table, Map<String, String> properties) {
    BitSet matching = matching(table);
    return applied(
        matching,
        own.of(table, contractOf(table, matching), readsProperties() ? properties : Map.of())
            .rules());
  }

  private AppliedRules applied(BitSet matching, List<Rule> ofTable) {
    List<Rule> rules = new ArrayList<>(List.of(topLevel));
    matching.stream().mapToObj(fileRules::get).forEach(rules::add);
    rules.addAll(ofTable);
    rules.add(commandLine);
    Rule team =
        rules.stream()
            .flatMap(rule -> rule.values().get(GeneralSettings.TEAM).stream())
            .reduce((earlier, later) -> later)
            .map(teams::get)
            .orElse(null);
    return new AppliedRules(rules, team, alwaysNotified);
  }

  private BitSet matching(TableName table) {
    return select(candidates(table).stream(), rule -> rule.matches(table));
  }

  private BitSet candidates(TableName table) {
    List<String> parts = table.parts();
    return candidatesByNamespace.computeIfAbsent(
        List.copyOf(parts.subList(0, parts.size() - 1)),
        namespace ->
            select(IntStream.range(0, fileRules.size()), rule -> rule.mayMatchBelow(namespace)));
  }

  private BitSet select(IntStream indexes, Predicate<Rule> test) {
    BitSet selected = new BitSet();
    indexes.filter(index -> test.test(fileRules.get(index))).forEach(selected::set);
    return selected;
  }
}
