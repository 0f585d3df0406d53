package io.bergwatch.config;

import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The file and the command line, read and checked. It never changes; a reload makes a new one.
 *
 * @param externalUrl the address under which people reach the service, with no slash at its end
 */
public record Configuration(
    List<CatalogSettings> catalogs,
    List<ReceiverSettings> receivers,
    RuleBook rules,
    ApiSettings api,
    MetricsSettings metrics,
    DeclaredLineage lineage,
    EvidenceSettings evidence,
    @Nullable String externalUrl) {

  /**
   * Tables that the same rules match share one instance. The properties are those that begin with
   * {@code bergwatch.}.
   */
  public TableRules rulesFor(TableName table, Map<String, String> properties) {
    return rules.of(table, properties);
  }

  public TableRules rulesFor(TableStatus table) {
    return rulesFor(table.table(), table.ruleProperties());
  }

  /** For a table with no properties, or one that has not been read. */
  public Policy policyFor(TableName table) {
    return rulesFor(table, Map.of()).policy();
  }

  /** Whether a table's properties can change its rules. */
  public boolean readsProperties() {
    return rules.readsProperties();
  }

  /** The watched names that must exist. */
  public List<TableName> requiredTables() {
    return rules.required().stream()
        .filter(
            table ->
                catalogs.stream()
                    .anyMatch(
                        catalog -> catalog.name().equals(table.catalog()) && catalog.covers(table)))
        .toList();
  }

  /** The policy of a table that no entry under {@code rules} matches. */
  public Policy defaults() {
    return rules.defaults();
  }

  public Explanation explain(TableName table) {
    return explain(table, Map.of());
  }

  public Explanation explain(TableName table, Map<String, String> properties) {
    return rules.explain(table, properties);
  }

  /** The receivers that a catalog's tables could have, for use while no table is known. */
  public List<String> receiversOfCatalog(String catalog) {
    return rules.receiversOf(rule -> rule.mayMatchBelow(List.of(catalog)));
  }

  /** Whether any rule or flag sends to this receiver. */
  public boolean notifies(String receiver) {
    return rules.receiversOf(rule -> true).contains(receiver);
  }

  /** A warning for each pattern under {@code rules} that matches none of these tables. */
  public List<String> unmatchedRules(Collection<TableName> tables) {
    return rules.unmatched(tables, rule -> true);
  }

  /** The same, but only for rules that set a contract. */
  public List<String> unmatchedContracts(Collection<TableName> tables) {
    return rules.unmatched(tables, Rule::hasContract);
  }

  /** The file that pins the table's schema, which need not exist yet. */
  public Optional<Path> contractOf(TableName table) {
    return Optional.ofNullable(rulesFor(table, Map.of()).contract());
  }
}
