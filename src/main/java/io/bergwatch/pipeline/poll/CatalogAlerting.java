package io.bergwatch.pipeline.poll;

import static java.util.Comparator.naturalOrder;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.AlertingBuilder;
import io.bergwatch.model.policy.MaintenanceWindow;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.source.catalog.CatalogSettings;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Who hears of a whole catalog's outage, and when. It follows from the rules of its tables. */
final class CatalogAlerting {
  /** {@code policies} are those of all the catalog's tables, including other replicas' tables. */
  static Alerting of(
      Configuration configuration, CatalogSettings catalog, Collection<Policy> policies) {
    List<Alerting> all = policies.stream().map(Policy::alerting).toList();
    List<String> receivers =
        all.isEmpty()
            ? configuration.receiversOfCatalog(catalog.name())
            : all.stream().flatMap(each -> each.receivers().stream()).distinct().sorted().toList();
    Stream<MaintenanceWindow> ofEveryTable =
        all.stream()
            .limit(1)
            .flatMap(first -> first.maintenance().stream())
            .filter(window -> all.stream().allMatch(each -> each.maintenance().contains(window)));
    return AlertingBuilder.builder(configuration.defaults().alerting())
        .receivers(receivers)
        .maintenance(Stream.concat(catalog.maintenance().stream(), ofEveryTable).toList())
        .repeat(
            all.stream()
                .map(Alerting::repeat)
                .filter(Objects::nonNull)
                .min(naturalOrder())
                .orElse(null))
        .build();
  }
}
