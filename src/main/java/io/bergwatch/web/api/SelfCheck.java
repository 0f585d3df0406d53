package io.bergwatch.web.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.table.Warning;
import io.bergwatch.pipeline.evidence.EvidenceStatus;
import io.bergwatch.pipeline.evidence.EvidenceWriter;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.pipeline.notify.ReceiverStatus;
import io.bergwatch.query.ReadModel;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.DiskSpace;
import io.bergwatch.support.text.Text;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reports what bergwatch cannot monitor now, and its other problems. */
@Singleton
public record SelfCheck(
    StatusLookup lookup,
    ConfigurationSource configuration,
    Notifier notifier,
    EvidenceWriter evidence,
    DiskSpace disk,
    Clock clock) {
  public MonitorReport report() {
    Instant now = clock.instant();
    ReadModel model = lookup.model();
    Map<String, CatalogReport> byName = new TreeMap<>();
    for (CatalogSettings each : configuration.current().catalogs()) {
      byName.put(each.name(), CatalogReport.starting(each));
    }
    model.catalogs().forEach(each -> byName.put(each.catalog(), CatalogReport.of(each, now)));
    List<CatalogReport> catalogs = List.copyOf(byName.values());
    List<ReceiverStatus> receivers = notifier.statuses();
    return new MonitorReport(
        now,
        catalogs.stream().mapToInt(CatalogReport::tables).sum(),
        model.openIncidentCount(),
        Stream.of(
                catalogs.stream().map(SelfCheck::blindSpot).filter(Objects::nonNull),
                model.catalogs().stream().flatMap(SelfCheck::gapsIn),
                evidence.status().flatMap(SelfCheck::evidenceBehind).stream())
            .flatMap(warnings -> warnings)
            .toList(),
        problems(catalogs, receivers),
        catalogs,
        receivers);
  }

  private static Optional<Warning> evidenceBehind(EvidenceStatus status) {
    return Optional.ofNullable(status.problem())
        .map(
            problem ->
                new Warning(
                    "evidence_behind",
                    problem + " Monitoring goes on, and the rows wait on Kafka."));
  }

  private static Stream<Warning> gapsIn(CatalogStatus catalog) {
    Stream<Warning> configured = Stream.ofNullable(catalog.blindSpots()).flatMap(List::stream);
    String unread =
        "Catalog %s has %s still to be read for the first time. If the number does not fall, check its rate limit and the log."
            .formatted(catalog.catalog(), Text.count(catalog.unreadTables(), "table"));
    return catalog.unreadTables() == 0
        ? configured
        : Stream.concat(Stream.of(new Warning("unread_tables", unread)), configured);
  }

  private static @Nullable Warning blindSpot(CatalogReport catalog) {
    String name = "Catalog " + catalog.catalog();
    return switch (catalog.state()) {
      case WATCHED -> null;
      case STARTING ->
          new Warning(
              "catalog_starting",
              name + " has not been listed yet. If that lasts a minute, read the log.");
      case OVERDUE -> {
        String since = Text.time(requireNonNullElse(catalog.polledThrough(), catalog.heardAt()));
        String remedy =
            "Check that Kafka and every replica run, and that the catalog's rate limit allows for the poll interval.";
        yield new Warning(
            "unobserved", name + " has had overdue polls since " + since + ". " + remedy);
      }
      case UNREACHABLE -> {
        String since = Text.time(requireNonNull(catalog.failingSince()));
        String cause = requireNonNull(catalog.error()).message();
        yield new Warning(
            "catalog_unreachable", name + " has been failing since " + since + ": " + cause);
      }
    };
  }

  private List<Warning> problems(List<CatalogReport> catalogs, List<ReceiverStatus> receivers) {
    List<Warning> problems = new ArrayList<>();
    disk.nearlyFull().ifPresent(message -> problems.add(new Warning("disk_nearly_full", message)));
    String error = configuration.problem();
    if (error != null) {
      String message = "The configuration file was refused, and the last good one is in force: ";
      problems.add(new Warning("configuration_refused", message + error));
    }
    for (CatalogReport catalog : catalogs) {
      if (catalog.incompleteListing() != null && catalog.error() == null) {
        String message = "New tables in catalog " + catalog.catalog() + " may be missed: ";
        problems.add(
            new Warning("incomplete_listing", message + catalog.incompleteListing().message()));
      }
    }
    for (ReceiverStatus receiver : receivers) {
      if (receiver.lastError() != null) {
        String message = "Alerts are not reaching " + receiver.name() + ": ";
        problems.add(new Warning("receiver_failing", message + receiver.lastError()));
      }
    }
    return problems;
  }
}
