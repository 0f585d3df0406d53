package io.bergwatch.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.evidence.report.EvidenceReader;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.EventSender;
import io.bergwatch.kafka.ShardLease;
import io.bergwatch.pipeline.evidence.EvidenceWriter;
import io.bergwatch.pipeline.evidence.StatePublisher;
import io.bergwatch.pipeline.lineage.CauseTracker;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.pipeline.notify.SharedState;
import io.bergwatch.pipeline.poll.PollerContext;
import io.bergwatch.pipeline.poll.Pollers;
import io.bergwatch.pipeline.poll.Uptime;
import io.bergwatch.pipeline.topology.TopologyRunner;
import io.bergwatch.query.DetailsReader;
import io.bergwatch.query.ReadModel;
import io.bergwatch.query.RecentIncidents;
import io.bergwatch.query.lineage.Lineage;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.support.DiskSpace;
import io.bergwatch.support.json.Json;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.function.BooleanSupplier;

/** Makes the plain classes injectable. Quarkus treats each method with a scope as a producer. */
@Singleton
final class Wiring {
  @Singleton
  ServiceSettings settings() {
    return Application.settings();
  }

  @Singleton
  Clock clock() {
    return Clock.systemUTC();
  }

  @Singleton
  ObjectMapper json() {
    return Json.MAPPER;
  }

  @Singleton
  ConfigurationSource configuration(ServiceSettings settings) {
    return settings.configuration();
  }

  @Singleton
  Cluster cluster(ServiceSettings settings) {
    return new Cluster(settings.kafka());
  }

  @Singleton
  EventSender sender(Cluster cluster) {
    return new EventSender(cluster);
  }

  @Singleton
  ReadModel model(Cluster cluster) {
    return new ReadModel(cluster);
  }

  @Singleton
  DetailsReader details(Cluster cluster) {
    return new DetailsReader(cluster);
  }

  @Singleton
  RecentIncidents recentIncidents(Cluster cluster, Clock clock) {
    return new RecentIncidents(cluster, clock);
  }

  @Singleton
  ShardLease lease(Cluster cluster) {
    return new ShardLease(cluster);
  }

  @Singleton
  TopologyRunner topology(ServiceSettings settings, Cluster cluster, MeterRegistry meters) {
    return new TopologyRunner(cluster, settings.dataDirectory().resolve("streams"), meters);
  }

  @Singleton
  Pollers pollers(
      Cluster cluster,
      ReadModel model,
      DetailsReader details,
      Lineage lineage,
      ShardLease lease,
      EventSender sender,
      MeterRegistry meters,
      Clock clock) {
    return new Pollers(
        new PollerContext(
            cluster, model, details, lineage, sender::send, meters, clock, new Uptime()),
        lease,
        Catalogs::open);
  }

  @Singleton
  Lineage lineage(ReadModel model) {
    return new Lineage(model);
  }

  @Singleton
  CauseTracker causes(
      ReadModel model,
      Lineage lineage,
      ConfigurationSource configuration,
      ShardLease lease,
      EventSender sender,
      Clock clock) {
    return new CauseTracker(
        model,
        lineage,
        configuration::current,
        lease::owns,
        event -> {
          var unused = sender.send(event);
        },
        clock);
  }

  @Singleton
  Notifier notifier(Cluster cluster, ReadModel model, EventSender sender, Clock clock) {
    return new Notifier(cluster, SharedState.of(model, sender::send, clock), clock);
  }

  @Singleton
  EvidenceReader evidence(ServiceSettings settings) {
    return new EvidenceReader(settings::evidence);
  }

  @Singleton
  EvidenceWriter evidenceWriter(
      ServiceSettings settings,
      Cluster cluster,
      ReadModel model,
      ShardLease lease,
      EvidenceReader reader,
      Clock clock) {
    BooleanSupplier hasObjectives =
        () ->
            model.tables().stream()
                .anyMatch(
                    table ->
                        settings.configuration().current().rulesFor(table).objective() != null);
    return new EvidenceWriter(
        cluster,
        settings::evidence,
        () -> lease.owns(EvidenceWriter.KEY),
        hasObjectives,
        reader,
        clock);
  }

  @Singleton
  StatePublisher states(
      ConfigurationSource configuration,
      Cluster cluster,
      ReadModel model,
      ShardLease lease,
      EvidenceReader reader,
      Clock clock) {
    return new StatePublisher(
        cluster,
        model,
        configuration::current,
        () -> reader.isOn() && lease.owns(EvidenceWriter.KEY),
        clock);
  }

  @Singleton
  DiskSpace disk(ServiceSettings settings) {
    return DiskSpace.of(settings.dataDirectory());
  }

  @Singleton
  BackgroundServices services(
      EventSender sender,
      ReadModel model,
      ShardLease lease,
      TopologyRunner topology,
      DetailsReader details,
      RecentIncidents recent,
      Notifier notifier,
      CauseTracker causes,
      StatePublisher states,
      EvidenceWriter evidence,
      Pollers pollers) {
    return new BackgroundServices()
        .add("event sender", sender)
        .add("read model", model)
        .add("lease", lease)
        .add("topology", topology)
        .add("details", details)
        .add("recent incidents", recent)
        .add("receivers", notifier)
        .add("causes", causes)
        .add("states", states)
        .add("evidence", evidence)
        .add("pollers", pollers);
  }
}
