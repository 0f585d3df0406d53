package io.bergwatch.config;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The file and the command line, read and checked. It never changes; a reload makes a new one. */
public final class Configuration {
  private final List<CatalogSettings> catalogs;
  private final List<ReceiverSettings> receivers;
  private final RuleBook rules;
  private final ApiSettings api;
  private final MetricsSettings metrics;
  private final @Nullable String externalUrl;

  Configuration(
      List<CatalogSettings> catalogs,
      List<ReceiverSettings> receivers,
      RuleBook rules,
      ApiSettings api,
      MetricsSettings metrics,
      @Nullable String externalUrl) {
    this.catalogs = List.copyOf(catalogs);
    this.receivers = List.copyOf(receivers);
    this.rules = rules;
    this.api = api;
    this.metrics = metrics;
    this.externalUrl = externalUrl;
  }

  public List<CatalogSettings> catalogs() {
    return catalogs;
  }

  public List<ReceiverSettings> receivers() {
    return receivers;
  }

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

  /** Who could hear of a catalog's tables, for use while none of them is known. */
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

  /** The same for those rules alone that pin a contract. */
  public List<String> unmatchedContracts(Collection<TableName> tables) {
    return rules.unmatched(
        tables,
        rule -> rule.values().get(GeneralSettings.CONTRACT).flatMap(path -> path).isPresent());
  }

  /** The file that pins the table's schema, which need not exist yet. */
  public Optional<Path> contractOf(TableName table) {
    return rules.contractOf(table);
  }

  public ApiSettings api() {
    return api;
  }

  public MetricsSettings metrics() {
    return metrics;
  }

  /** The address under which people reach the service, with no slash at its end. */
  public @Nullable String externalUrl() {
    return externalUrl;
  }
}
