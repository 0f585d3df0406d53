package io.bergwatch.app;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.ClusterException;
import io.bergwatch.kafka.EmbeddedBroker;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts the broker, then the topics, then all that uses them; and stops them the other way. */
@Singleton
@Startup // Or the first health probe would wait for it, on an event loop.
final class ServiceLifeCycle {
  private static final Logger LOG = Logger.getLogger(ServiceLifeCycle.class);
  private static final Duration PAUSE = Duration.ofSeconds(1);

  /**
   * Enough for another replica to finish creating the topics, and for a broker to elect leaders.
   */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private final ServiceSettings launch;
  private final Cluster cluster;
  private final BackgroundServices parts;
  private @Nullable EmbeddedBroker broker;
  private volatile boolean running;
  private volatile boolean stopped;

  ServiceLifeCycle(ServiceSettings launch, Cluster cluster, BackgroundServices parts) {
    this.launch = launch;
    this.cluster = cluster;
    this.parts = parts;
  }

  void start() throws InterruptedException {
    startBroker();
    prepareTopics();
    synchronized (this) {
      if (stopped) {
        return;
      }
      parts.start();
      running = true;
    }
    LOG.infof(
        "Serving on %s, with %s at %s",
        launch.address(),
        launch.brokerPort() == null ? "Kafka" : "an embedded Kafka broker",
        launch.kafka().bootstrap());
    launch.observer().started(launch.address(), cluster);
  }

  boolean running() {
    return running;
  }

  private synchronized void startBroker() {
    Integer port = launch.brokerPort();
    if (port != null && !stopped) {
      broker = EmbeddedBroker.start(launch.dataDirectory().resolve("kafka"), port, Map.of());
    }
  }

  private void prepareTopics() throws InterruptedException {
    boolean waits = launch.waitForKafka();
    long giveUpAt = System.nanoTime() + PATIENCE.toNanos() * (launch.brokerPort() == null ? 1 : 10);
    String said = null;
    while (!stopped) {
      try {
        cluster.prepareTopics();
        return;
      } catch (ClusterException e) {
        if (!waits && (!e.isTransient() || System.nanoTime() - giveUpAt > 0)) {
          throw e;
        }
        if (waits && !Objects.equals(said, e.getMessage())) {
          said = e.getMessage();
          LOG.warnf("Not ready: %s", said);
        }
        Thread.sleep(PAUSE.toMillis());
      }
    }
  }

  synchronized void stop(@Observes ShutdownEvent shutdown) {
    stopped = true;
    running = false;
    parts.stop();
    if (broker != null) {
      broker.close();
    }
  }
}
