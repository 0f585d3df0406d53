package io.bergwatch.kafka;

/** A part of the process that has threads of its own. Nothing connects before it is started. */
public interface BackgroundService extends AutoCloseable {
  default void start() {}

  /** False only for a fault that a restart would fix. An unreachable Kafka is not such a fault. */
  default boolean live() {
    return true;
  }

  @Override
  void close();
}
