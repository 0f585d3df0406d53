package io.bergwatch.kafka;

import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.WakeupException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A thread that polls one consumer until it is closed, and replaces a consumer that fails. */
public abstract class ConsumerLoop implements BackgroundService {
  private static final Logger LOG = Logger.getLogger(ConsumerLoop.class);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  /** Longer than any consumer call blocks while Kafka is unreachable. */
  private static final Duration STALL_TIMEOUT = Duration.ofMinutes(5);

  protected final Cluster cluster;
  private final Thread thread;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable KafkaConsumer<String, byte[]> current;
  private volatile long lastPollNanos;

  ConsumerLoop(String name, Cluster cluster) {
    this.cluster = cluster;
    this.thread = new Thread(this::run, name);
    thread.setDaemon(true);
  }

  abstract Map<String, Object> consumerSettings();

  /** Runs once for each new consumer. */
  abstract void initialize(KafkaConsumer<String, byte[]> consumer);

  /** Runs repeatedly, and should block in the consumer's {@code poll}. */
  abstract void poll(KafkaConsumer<String, byte[]> consumer);

  @Override
  public void start() {
    lastPollNanos = System.nanoTime();
    thread.start();
  }

  @Override
  public boolean live() {
    return thread.getState() == Thread.State.NEW
        || (thread.isAlive() && System.nanoTime() - lastPollNanos < STALL_TIMEOUT.toNanos());
  }

  private void run() {
    int failures = 0;
    do {
      KafkaConsumer<String, byte[]> consumer = null;
      try {
        lastPollNanos = System.nanoTime();
        consumer = cluster.consumer(consumerSettings());
        current = consumer;
        initialize(consumer);
        while (closed.getCount() > 0) {
          poll(consumer);
          failures = 0;
          lastPollNanos = System.nanoTime();
        }
      } catch (WakeupException closing) {
        return;
      } catch (FencedInstanceIdException e) {
        LOG.error(
            "Another replica uses the same member id. If this repeats, give each its own --member-id.");
      } catch (LaterFormatException e) {
        LOG.errorf("The %s has stopped: %s", thread.getName(), e.getMessage());
      } catch (RuntimeException e) {
        LOG.warnf("The %s restarts after a failure: %s", thread.getName(), e);
      } finally {
        if (consumer != null) {
          consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
      }
    } while (!awaitClose(Backoff.DEFAULT.after(++failures)));
  }

  private boolean awaitClose(Duration wait) {
    try {
      return closed.await(wait.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      return true;
    }
  }

  @Override
  public void close() {
    closed.countDown();
    KafkaConsumer<String, byte[]> consumer = current;
    if (consumer != null) {
      consumer.wakeup();
    }
    try {
      thread.join(CLOSE_TIMEOUT.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
