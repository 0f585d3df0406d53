package io.bergwatch.app;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.KafkaSettings;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the command line passes to the service.
 *
 * @param address where it listens, as a URL for a browser on this machine
 * @param brokerPort where to run the embedded broker; null with an external cluster
 */
public record ServiceSettings(
    ConfigurationSource configuration,
    String address,
    Path dataDirectory,
    KafkaSettings kafka,
    @Nullable Integer brokerPort,
    boolean waitForKafka,
    Observer observer) {
  /** Lets a command follow the service that it runs. */
  @FunctionalInterface
  public interface Observer {
    Observer NONE = (address, cluster) -> {};

    /** Called once, when the topics exist and the service has started. */
    void started(String address, Cluster cluster);
  }

  /**
   * Where the evidence is kept. The data directory serves only a single process, which has the
   * embedded broker.
   */
  Optional<EvidenceSettings> evidence() {
    return configuration.current().evidence().located(brokerPort == null ? null : dataDirectory);
  }
}
