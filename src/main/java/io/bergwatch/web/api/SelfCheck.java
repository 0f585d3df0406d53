package io.bergwatch.web.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.model.table.Warning;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import io.bergwatch.query.ReadModel;
import io.bergwatch.support.text.Text;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works out what bergwatch cannot see, and what else is amiss with it. */
@Singleton
public final class SelfCheck {
  private final StatusLookup lake;
  private final ConfigurationSource configuration;
  private final Notifier notifier;
  private final Clock clock;

  SelfCheck(StatusLookup lake, ConfigurationSource configuration, Notifier notifier, Clock clock) {
    this.lake = lake;
    this.configuration = configuration;
    this.notifier = notifier;
    this.clock = clock;
  }

  public MonitorReport report() {
    Instant now = clock.instant();
    ReadModel model = lake.model();
    Map<String, CatalogReport> byName = new TreeMap<>();
    configuration
        .current()
        .catalogs()
        .forEach(each -> byName.put(each.name(), CatalogReport.starting(each)));
    model.catalogs().forEach(each -> byName.put(each.catalog(), CatalogReport.of(each, now)));
    List<CatalogReport> catalogs = List.copyOf(byName.values());
    List<ReceiverStatus> receivers = notifier.statuses();
    return new MonitorReport(
        now,
        catalogs.stream().mapToInt(CatalogReport::tables).sum(),
        model.openIncidentCount(),
        catalogs.stream().flatMap(catalog -> blindSpot(catalog).stream()).toList(),
        problems(catalogs, receivers),
        catalogs,
        receivers);
  }

  private static Optional<Warning> blindSpot(CatalogReport catalog) {
    String name = "Catalog " + catalog.catalog();
    return switch (catalog.state()) {
      case WATCHED -> Optional.empty();
      case STARTING ->
          Optional.of(
              new Warning(
                  "catalog_starting",
                  name + " has not been reported on yet. If that lasts a minute, read the log."));
      case OVERDUE ->
          Optional.of(
              new Warning(
                  "unobserved",
                  name
                      + " has had overdue polls since "
                      + Text.time(requireNonNullElse(catalog.polledThrough(), catalog.heardAt()))
                      + ". Check that Kafka and every replica run, and that the catalog's rate limit"
                      + " allows for the poll interval."));
      case UNREACHABLE ->
          Optional.of(
              new Warning(
                  "catalog_unreachable",
                  name
                      + " has been failing since "
                      + Text.time(requireNonNull(catalog.failingSince()))
                      + ": "
                      + requireNonNull(catalog.error()).message()));
    };
  }

  private List<Warning> problems(List<CatalogReport> catalogs, List<ReceiverStatus> receivers) {
    List<Warning> problems = new ArrayList<>();
    String refused = configuration.problem();
    if (refused != null) {
      problems.add(
          new Warning(
              "configuration_refused",
              "The configuration file was refused, and the last good one is in force: " + refused));
    }
    for (CatalogReport catalog : catalogs) {
      if (catalog.incompleteListing() != null && catalog.error() == null) {
        problems.add(
            new Warning(
                "incomplete_listing",
                "New tables in catalog "
                    + catalog.catalog()
                    + " may be missed: "
                    + catalog.incompleteListing().message()));
      }
    }
    for (ReceiverStatus receiver : receivers) {
      if (receiver.lastError() != null) {
        problems.add(
            new Warning(
                "receiver_failing",
                "Alerts are not reaching " + receiver.name() + ": " + receiver.lastError()));
      }
    }
    return problems;
  }
}
