package io.bergwatch.config;

import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.Percentage;
import io.bergwatch.source.catalog.CatalogSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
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

  /** Tables that the same rules match share one instance. */
  public Policy policyFor(TableName table) {
    return rules.policyFor(table);
  }

  /** The policy of a table that no entry under {@code rules} matches. */
  public Policy defaults() {
    return rules.defaults();
  }

  public Explanation explain(TableName table) {
    return rules.explain(table);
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
    return rules.contractOf(table);
  }

  /** The share of time that the table is to be fresh. */
  public Optional<Double> objectiveOf(TableName table) {
    return rules
        .lastOf(GeneralSettings.OBJECTIVE, table)
        .flatMap(objective -> objective)
        .map(Percentage::share);
  }

  public boolean hasObjectives() {
    return rules.sets(GeneralSettings.OBJECTIVE);
  }
}
