package io.bergwatch.config;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.Setting;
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
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** All rules in order, and the policies that they give. */
public final class RuleBook {
  private final Rule topLevel;
  private final List<Rule> fileRules;
  private final Rule commandLine;
  private final List<String> alwaysNotified;

  // Caches, so that a table is compared only with the few rules that can match its namespace.
  private final Map<List<String>, BitSet> candidatesByNamespace = new ConcurrentHashMap<>();
  private final Map<BitSet, Policy> policyByRules = new ConcurrentHashMap<>();

  RuleBook(Rule topLevel, List<Rule> fileRules, Rule commandLine, List<String> alwaysNotified) {
    this.topLevel = topLevel;
    this.fileRules = fileRules;
    this.commandLine = commandLine;
    this.alwaysNotified = alwaysNotified;
  }

  Policy policyFor(TableName table) {
    return policyOf(matching(table));
  }

  /**
   * See {@link AppliedRules#highestSeverityToNotify}. It is the same for all tables of a policy.
   */
  Optional<Severity> highestSeverityToNotify(TableName table) {
    return applied(matching(table)).highestSeverityToNotify();
  }

  Policy defaults() {
    return policyOf(new BitSet());
  }

  Optional<Path> contractOf(TableName table) {
    var contract = applied(matching(table)).values().get(GeneralSettings.CONTRACT);
    return contract.flatMap(path -> path).map(path -> path.of(table));
  }

  /** Null if no rule has {@code depends-on}. A later rule's list replaces an earlier one. */
  @Nullable Function<TableName, List<TablePattern>> dependsOn() {
    return sets(GeneralSettings.DEPENDS_ON)
        ? table -> lastOf(GeneralSettings.DEPENDS_ON, table).orElse(List.of())
        : null;
  }

  boolean sets(Setting<?> setting) {
    return fileRules.stream().anyMatch(rule -> rule.values().has(setting));
  }

  /** The value that the last matching rule gives it. */
  <T> Optional<T> lastOf(Setting<T> setting, TableName table) {
    return matching(table).stream()
        .mapToObj(fileRules::get)
        .flatMap(rule -> rule.values().get(setting).stream())
        .reduce((earlier, later) -> later);
  }

  Explanation explain(TableName table) {
    BitSet matching = matching(table);
    return Explanation.of(
        matching.stream().mapToObj(fileRules::get).toList(), applied(matching), alwaysNotified);
  }

  List<String> receiversOf(Predicate<Rule> relevant) {
    Set<String> receivers = new TreeSet<>(alwaysNotified);
    fileRules.stream()
        .filter(relevant)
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

  private Policy policyOf(BitSet matching) {
    return policyByRules.computeIfAbsent(matching, rules -> applied(rules).policy());
  }

  private AppliedRules applied(BitSet matching) {
    List<Rule> rules = new ArrayList<>(List.of(topLevel));
    matching.stream().mapToObj(fileRules::get).forEach(rules::add);
    rules.add(commandLine);
    return new AppliedRules(rules, alwaysNotified);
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
