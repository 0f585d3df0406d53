package io.bergwatch.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.EventSender;
import io.bergwatch.kafka.ShardLease;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.pipeline.poll.PollerContext;
import io.bergwatch.pipeline.poll.Pollers;
import io.bergwatch.pipeline.poll.Uptime;
import io.bergwatch.pipeline.topology.TopologyRunner;
import io.bergwatch.query.DetailsReader;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.RecentIncidents;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.support.json.Json;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import java.time.Clock;

/**
 * Makes the plain classes injectable. None of them connects before {@link ServiceLifeCycle} starts
 * it.
 */
@Singleton
final class Wiring {
  @Produces
  @Singleton
  ServiceSettings launch() {
    return Application.launch();
  }

  @Produces
  @Singleton
  Clock clock() {
    return Clock.systemUTC();
  }

  @Produces
  @Singleton
  ObjectMapper json() {
    return Json.MAPPER;
  }

  @Produces
  @Singleton
  ConfigurationSource configuration(ServiceSettings launch) {
    return launch.configuration();
  }

  @Produces
  @Singleton
  Cluster cluster(ServiceSettings launch) {
    return new Cluster(launch.kafka());
  }

  @Produces
  @Singleton
  EventSender sender(Cluster cluster) {
    return new EventSender(cluster);
  }

  @Produces
  @Singleton
  ReadModel model(Cluster cluster) {
    return new ReadModel(cluster);
  }

  @Produces
  @Singleton
  DetailsReader details(Cluster cluster) {
    return new DetailsReader(cluster);
  }

  @Produces
  @Singleton
  RecentIncidents recentIncidents(Cluster cluster, Clock clock) {
    return new RecentIncidents(cluster, clock);
  }

  @Produces
  @Singleton
  ShardLease lease(Cluster cluster) {
    return new ShardLease(cluster);
  }

  @Produces
  @Singleton
  TopologyRunner topology(ServiceSettings launch, Cluster cluster, MeterRegistry meters) {
    return new TopologyRunner(cluster, launch.dataDirectory().resolve("streams"), meters);
  }

  @Produces
  @Singleton
  Pollers pollers(
      Cluster cluster,
      ReadModel model,
      ShardLease lease,
      EventSender sender,
      MeterRegistry meters,
      Clock clock) {
    return new Pollers(
        new PollerContext(cluster, model, sender::send, meters, clock, new Uptime()),
        lease,
        Catalogs::open);
  }

  @Produces
  @Singleton
  Notifier notifier(Cluster cluster, ReadModel model, Clock clock) {
    return new Notifier(
        cluster, () -> model.whenCaughtUp().thenApply(done -> model.openIncidents()).join(), clock);
  }

  /** Each is started after those before it, and stopped before them. */
  @Produces
  @Singleton
  BackgroundServices parts(
      EventSender sender,
      ReadModel model,
      ShardLease lease,
      TopologyRunner topology,
      DetailsReader details,
      RecentIncidents recent,
      Notifier notifier,
      Pollers pollers) {
    return new BackgroundServices()
        .add(sender)
        .add("read model", model, model::start, model::live)
        .add("lease", lease, lease::start, lease::live)
        .add("topology", topology, topology::start, topology::live)
        .add("details", details, details::start, details::live)
        .add("recent incidents", recent, recent::start, recent::live)
        .add("receivers", notifier, () -> {}, notifier::live)
        .add("pollers", pollers, pollers::start, pollers::live);
  }
}
