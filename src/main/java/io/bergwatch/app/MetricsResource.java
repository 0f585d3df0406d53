package io.bergwatch.app;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.ShardLease;
import io.bergwatch.pipeline.evidence.EvidenceWriter;
import io.bergwatch.pipeline.notify.Notifier;
import io.bergwatch.query.ReadModel;
import io.bergwatch.web.metrics.Exporter;
import io.bergwatch.web.metrics.Gzip;
import io.bergwatch.web.metrics.ProcessMetrics;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.StreamingOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/** Serves {@code /metrics} in place of Quarkus's own route, which neither streams nor gzips. */
@Path("/metrics")
@SuppressWarnings("deprecation") // Quarkus has not moved to the new Prometheus client.
public final class MetricsResource {
  private final Exporter exporter;
  private final ConfigurationSource configuration;
  private final Notifier notifier;
  private final EvidenceWriter evidence;
  private final PrometheusMeterRegistry registry;
  private final Clock clock;

  MetricsResource(
      ReadModel model,
      ShardLease lease,
      Cluster cluster,
      ConfigurationSource configuration,
      Notifier notifier,
      EvidenceWriter evidence,
      PrometheusMeterRegistry registry,
      Clock clock) {
    this.exporter = new Exporter(model, lease, cluster);
    this.configuration = configuration;
    this.notifier = notifier;
    this.evidence = evidence;
    this.registry = registry;
    this.clock = clock;
  }

  @GET
  public Response scrape(@HeaderParam(HttpHeaders.ACCEPT_ENCODING) @Nullable String encodings) {
    boolean gzip = Gzip.acceptedBy(encodings);
    StreamingOutput body = out -> write(gzip ? Gzip.around(out) : out);
    return Response.ok(body, Exporter.CONTENT_TYPE)
        .header(HttpHeaders.CONTENT_ENCODING, gzip ? "gzip" : null)
        .header(HttpHeaders.VARY, HttpHeaders.ACCEPT_ENCODING)
        .build();
  }

  /** Closes the stream only on success, so that a partial scrape is not taken as complete. */
  private void write(OutputStream out) throws IOException {
    ProcessMetrics process =
        new ProcessMetrics(
            configuration.current().metrics(),
            configuration.problem() == null,
            notifier.statuses(),
            evidence.status().orElse(null),
            registry.scrape());
    try {
      exporter.write(out, process, clock.instant());
    } catch (UncheckedIOException disconnected) {
      throw disconnected.getCause();
    }
    out.close();
  }
}
