package io.bergwatch.config;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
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

/** All rules in order, and the policies that they give. */
final class RuleBook {
  private final Rule topLevel;
  private final List<Rule> written;
  private final Rule commandLine;
  private final List<String> alwaysNotified;

  // With these, a table is compared with the few rules that its namespace leaves open.
  private final Map<List<String>, BitSet> candidatesByNamespace = new ConcurrentHashMap<>();
  private final Map<BitSet, Policy> policyByRules = new ConcurrentHashMap<>();

  RuleBook(Rule topLevel, List<Rule> written, Rule commandLine, List<String> alwaysNotified) {
    this.topLevel = topLevel;
    this.written = written;
    this.commandLine = commandLine;
    this.alwaysNotified = alwaysNotified;
  }

  Policy policyFor(TableName table) {
    return policyOf(matching(table));
  }

  Policy defaults() {
    return policyOf(new BitSet());
  }

  Optional<Path> contractOf(TableName table) {
    return applied(matching(table))
        .values()
        .get(GeneralSettings.CONTRACT)
        .flatMap(path -> path)
        .map(path -> path.of(table));
  }

  Explanation explain(TableName table) {
    BitSet matching = matching(table);
    return Explanation.of(
        matching.stream().mapToObj(written::get).toList(), applied(matching), alwaysNotified);
  }

  List<String> receiversOf(Predicate<Rule> relevant) {
    Set<String> receivers = new TreeSet<>(alwaysNotified);
    written.stream()
        .filter(relevant)
        .forEach(rule -> rule.values().get(GeneralSettings.NOTIFY).ifPresent(receivers::addAll));
    return List.copyOf(receivers);
  }

  List<String> unmatched(Collection<TableName> tables, Predicate<Rule> relevant) {
    List<Set<TablePattern>> unused =
        written.stream()
            .<Set<TablePattern>>map(
                rule -> new LinkedHashSet<>(relevant.test(rule) ? rule.match() : List.of()))
            .toList();
    for (TableName table : tables) {
      candidates(table).stream()
          .forEach(index -> unused.get(index).removeIf(pattern -> pattern.matches(table)));
    }
    List<String> warnings = new ArrayList<>();
    for (int index = 0; index < written.size(); index++) {
      for (TablePattern pattern : unused.get(index)) {
        warnings.add(
            "%s: the pattern '%s' matches no table: a name is catalog.namespace.table, letter case counts, and * stays within one part while ** spans any number"
                .formatted(written.get(index).origin(), pattern));
      }
    }
    return warnings;
  }

  private Policy policyOf(BitSet matching) {
    return policyByRules.computeIfAbsent(matching, rules -> applied(rules).policy());
  }

  private AppliedRules applied(BitSet matching) {
    List<Rule> rules = new ArrayList<>(List.of(topLevel));
    matching.stream().mapToObj(written::get).forEach(rules::add);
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
            select(IntStream.range(0, written.size()), rule -> rule.mayMatchBelow(namespace)));
  }

  private BitSet select(IntStream indexes, Predicate<Rule> test) {
    BitSet selected = new BitSet();
    indexes.filter(index -> test.test(written.get(index))).forEach(selected::set);
    return selected;
  }
}
