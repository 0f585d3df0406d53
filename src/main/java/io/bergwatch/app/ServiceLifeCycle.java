package io.bergwatch.app;

import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.ClusterException;
import io.bergwatch.kafka.EmbeddedBroker;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.pipeline.poll.WarmUp;
import io.bergwatch.support.DiskSpace;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.Startup;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.utils.Exit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts the broker, then the topics, then all that uses them; and stops them in reverse. */
@Singleton
@Startup // Otherwise the first health probe would wait for it, on an event loop.
final class ServiceLifeCycle {
  private static final Logger LOG = Logger.getLogger(ServiceLifeCycle.class);
  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(1);

  /** Enough for another replica to create the topics, and for a broker to elect leaders. */
  private static final Duration SETUP_TIMEOUT = Duration.ofSeconds(8);

  private final ServiceSettings settings;
  private final Cluster cluster;
  private final BackgroundServices services;
  private @Nullable EmbeddedBroker broker;
  private volatile boolean running;
  private volatile boolean stopped;

  ServiceLifeCycle(ServiceSettings settings, Cluster cluster, BackgroundServices services) {
    this.settings = settings;
    this.cluster = cluster;
    this.services = services;
  }

  void start() throws InterruptedException {
    Policy defaults = settings.configuration().current().defaults();
    var unused = CompletableFuture.runAsync(() -> new WarmUp(defaults, Clock.systemUTC()).run());
    startBroker();
    prepareTopics();
    synchronized (this) {
      if (stopped) {
        return;
      }
      services.start();
      running = true;
    }
    LOG.infof(
        "Serving on %s, with %s at %s",
        settings.address(),
        settings.brokerPort() == null ? "Kafka" : "an embedded Kafka broker",
        settings.kafka().bootstrap());
    settings.observer().started(settings.address(), cluster);
  }

  boolean running() {
    return running;
  }

  private synchronized void startBroker() {
    Integer port = settings.brokerPort();
    if (port != null && !stopped) {
      Exit.setHaltProcedure((status, message) -> haltForBroker(status));
      broker = EmbeddedBroker.start(settings.dataDirectory().resolve("kafka"), port, Map.of());
    }
  }

  /** The broker halts the process when it cannot write, and says only that its log dirs failed. */
  private void haltForBroker(int status) {
    Path folder = settings.dataDirectory();
    LOG.error(
        "The embedded broker has stopped. "
            + DiskSpace.of(folder)
                .full()
                .orElse(
                    "It cannot use its files in %s: the error above names the file. Check the disk and this user's permissions, or restore a backup."
                        .formatted(folder)));
    Runtime.getRuntime().halt(status);
  }

  private void prepareTopics() throws InterruptedException {
    boolean waitForever = settings.waitForKafka();
    long deadline =
        System.nanoTime() + SETUP_TIMEOUT.toNanos() * (settings.brokerPort() == null ? 1 : 10);
    String lastLogged = null;
    while (!stopped) {
      try {
        cluster.prepareTopics();
        return;
      } catch (ClusterException e) {
        if (!waitForever && (!e.isTransient() || System.nanoTime() - deadline > 0)) {
          throw e;
        }
        if (waitForever && !Objects.equals(lastLogged, e.getMessage())) {
          lastLogged = e.getMessage();
          LOG.warnf("Not ready: %s", lastLogged);
        }
        Thread.sleep(RETRY_INTERVAL.toMillis());
      }
    }
  }

  synchronized void stop(@Observes ShutdownEvent shutdown) {
    stopped = true;
    running = false;
    services.stop();
    if (broker != null) {
      broker.close();
    }
  }
}
