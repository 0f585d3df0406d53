package io.bergwatch.config;

import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.signal.schema.Contract;
import io.bergwatch.support.yaml.ConfigurationException;
import io.bergwatch.support.yaml.InputFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rules that belong to one table, and apply after those of the file: from dbt, its contract and
 * its properties.
 *
 * @param dbtSources the keys of a rule, by schema and table in lower case
 * @param inputs follows the contracts that are read
 */
record OwnRules(
    RuleReader reader,
    Map<String, Map<String, String>> dbtSources,
    TableProperties properties,
    InputFiles inputs) {
  /** {@code contract} is null if no schema is pinned. */
  record Found(List<Rule> rules, @Nullable Contract contract, List<Warning> warnings) {}

  Map<String, String> dbtRuleOf(TableName table) {
    List<String> namespace = table.namespace();
    return dbtSources.isEmpty() || namespace.isEmpty()
        ? Map.of()
        : dbtSources.getOrDefault(
            (namespace.get(namespace.size() - 1) + "." + table.name()).toLowerCase(Locale.ROOT),
            Map.of());
  }

  Found of(TableName table, @Nullable Path contractFile, Map<String, String> tableProperties) {
    List<Rule> rules = new ArrayList<>();
    List<Warning> warnings = new ArrayList<>();
    Contract contract = null;
    try {
      rules.add(reader.readDotted("dbt source", dbtRuleOf(table)));
      if (contractFile != null) {
        inputs.follow(contractFile);
        ContractFile.Terms terms =
            ContractFile.read(contractFile, table)
                .orElseThrow(() -> new ConfigurationException(ContractFile.whyNone(contractFile)));
        contract = terms.contract();
        rules.add(reader.readDotted("contract " + contractFile, terms.rule()));
      }
    } catch (ConfigurationException e) {
      warnings.add(
          new Warning("contract_unusable", "Its contract is not in force: " + e.getMessage()));
    }
    rules.addAll(properties.rulesOf(tableProperties, reader, warnings));
    return new Found(rules, contract, List.copyOf(warnings));
  }
}
