package io.bergwatch.kafka;

import io.bergwatch.support.Backoff;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.WakeupException;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** A thread that works one consumer until it is closed, and replaces a consumer that fails. */
public final class ConsumerLoop implements AutoCloseable {
  private static final Logger LOG = Logger.getLogger(ConsumerLoop.class);
  private static final Duration CLOSE_TIMEOUT = Duration.ofSeconds(2);

  /** Longer than any call of a consumer blocks while Kafka is away. */
  private static final Duration STALL = Duration.ofMinutes(5);

  private final Thread thread;
  private final Supplier<KafkaConsumer<String, byte[]>> open;
  private final Consumer<KafkaConsumer<String, byte[]>> begin;
  private final Consumer<KafkaConsumer<String, byte[]>> turn;
  private final CountDownLatch closed = new CountDownLatch(1);
  private volatile @Nullable KafkaConsumer<String, byte[]> current;
  private volatile long turnedAt;

  /**
   * Prepares the loop.
   *
   * @param begin runs once for each new consumer
   * @param turn runs again and again, and should wait in {@code poll}
   */
  public ConsumerLoop(
      String name,
      Supplier<KafkaConsumer<String, byte[]>> open,
      Consumer<KafkaConsumer<String, byte[]>> begin,
      Consumer<KafkaConsumer<String, byte[]>> turn) {
    this.open = open;
    this.begin = begin;
    this.turn = turn;
    this.thread = new Thread(this::run, name);
    thread.setDaemon(true);
  }

  public void start() {
    turnedAt = System.nanoTime();
    thread.start();
  }

  /** False only for a fault that a restart would mend, which the absence of Kafka is not. */
  public boolean live() {
    return thread.getState() == Thread.State.NEW
        || (thread.isAlive() && System.nanoTime() - turnedAt < STALL.toNanos());
  }

  private void run() {
    int failures = 0;
    do {
      KafkaConsumer<String, byte[]> consumer = null;
      try {
        turnedAt = System.nanoTime();
        consumer = open.get();
        current = consumer;
        begin.accept(consumer);
        while (closed.getCount() > 0) {
          turn.accept(consumer);
          failures = 0;
          turnedAt = System.nanoTime();
        }
      } catch (WakeupException closing) {
        return;
      } catch (FencedInstanceIdException e) {
        LOG.error(
            "Kafka says that another replica has this member id. If that goes on, give each its own --member-id.");
      } catch (LaterFormatException e) {
        LOG.errorf("The %s has stopped: %s", thread.getName(), e.getMessage());
      } catch (RuntimeException e) {
        LOG.warnf("The %s starts again after a failure: %s", thread.getName(), e);
      } finally {
        if (consumer != null) {
          consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
      }
    } while (!closesWithin(Backoff.DEFAULT.after(++failures)));
  }

  private boolean closesWithin(Duration wait) {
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
