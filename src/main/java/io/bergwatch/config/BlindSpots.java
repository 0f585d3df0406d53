package io.bergwatch.config;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.text.Text;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collection;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** Finds what in the configuration would let problems of a catalog's tables go unnoticed. */
public final class BlindSpots {

  private final Configuration configuration;
  private final CatalogSettings catalog;
  private final IdentityHashMap<Policy, Boolean> heard = new IdentityHashMap<>();
  private final Set<String> batches = new HashSet<>();
  private @Nullable String firstUnheard;
  private int unheard;
  private double requestsPerSecond;

  private BlindSpots(Configuration configuration, CatalogSettings catalog) {
    this.configuration = configuration;
    this.catalog = catalog;
  }

  /** For tables whose properties are not known. */
  public static List<Warning> find(
      Configuration configuration,
      CatalogSettings catalog,
      Collection<TableName> tables,
      Function<TableName, String> batchOf) {
    return find(configuration, catalog, tables, table -> Map.of(), batchOf);
  }

  /** {@code batchOf} is the catalog's: a poll makes at least one request for each batch. */
  public static List<Warning> find(
      Configuration configuration,
      CatalogSettings catalog,
      Collection<TableName> tables,
      Function<TableName, Map<String, String>> propertiesOf,
      Function<TableName, String> batchOf) {
    BlindSpots found = new BlindSpots(configuration, catalog);
    tables.forEach(table -> found.add(table, propertiesOf.apply(table), batchOf.apply(table)));
    return Stream.concat(found.unheardTables().stream(), found.lowRateLimit().stream()).toList();
  }

  private void add(TableName table, Map<String, String> properties, String batch) {
    Policy policy = configuration.rulesFor(table, properties).policy();
    if (batches.add(batch)) {
      requestsPerSecond += 1_000.0 / Math.max(1, policy.pollInterval().toMillis());
    }
    if (!heard.computeIfAbsent(policy, same -> isHeard(table, properties, policy))) {
      unheard++;
      firstUnheard = ObjectUtils.min(firstUnheard, table.toString());
    }
  }

  /** With no receiver at all, people hear through the metrics and their own alert rules. */
  private boolean isHeard(TableName table, Map<String, String> properties, Policy policy) {
    Severity highest =
        configuration.rules().highestSeverityToNotify(table, properties).orElse(null);
    return highest == null
        || configuration.receivers().isEmpty()
        || configuration.receivers().stream()
            .filter(receiver -> policy.alerting().receivers().contains(receiver.name()))
            .anyMatch(receiver -> receiver.minSeverity().compareTo(highest) <= 0);
  }

  private Optional<Warning> unheardTables() {
    String message =
        "No receiver would hear of an incident of %s in catalog %s, such as %s. Give them a rule with notify, and a severity that reaches the receiver's min-severity. If that is intended, write notify: []."
            .formatted(Text.count(unheard, "table"), catalog.name(), firstUnheard);
    return unheard == 0 ? Optional.empty() : Optional.of(new Warning("unheard_tables", message));
  }

  private Optional<Warning> lowRateLimit() {
    String message =
        "Catalog %s needs at least %s requests a second to poll its tables on time, and may make %s. Raise its requests-per-second, or lengthen poll-interval."
            .formatted(
                catalog.name(), rounded(requestsPerSecond), rounded(catalog.requestsPerSecond()));
    return (float) requestsPerSecond <= (float) catalog.requestsPerSecond()
        ? Optional.empty()
        : Optional.of(new Warning("rate_limit_too_low", message));
  }

  private static String rounded(double rate) {
    return BigDecimal.valueOf(rate).round(new MathContext(3)).stripTrailingZeros().toPlainString();
  }
}
