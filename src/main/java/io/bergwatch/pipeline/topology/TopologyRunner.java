package io.bergwatch.pipeline.topology;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.kafka.BackgroundService;
import io.bergwatch.kafka.CheckpointFiles;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.support.Backoff;
import io.bergwatch.support.text.Text;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.LogAndSkipOnInvalidTimestamp;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Runs this replica's part of the topology, exactly once, and keeps it running through faults. */
public final class TopologyRunner implements BackgroundService {
  static final int COMMIT_INTERVAL_MILLIS = 100;

  private static final Logger LOG = Logger.getLogger(TopologyRunner.class);

  private final Topology topology;
  private final Cluster cluster;
  private final Path stateFolder;
  private final MeterRegistry meters;
  private final Counter restarts;
  private volatile @Nullable KafkaStreams streams;
  private volatile @Nullable KafkaStreamsMetrics streamsMetrics;
  private int failuresInARow;
  private long lastFailureNanos;

  /** Does not connect, because before {@link #start} Kafka's name may not even resolve. */
  public TopologyRunner(Cluster cluster, Path stateFolder, MeterRegistry meters) {
    topology = MonitorTopology.build(cluster, meters);
    this.cluster = cluster;
    this.stateFolder = stateFolder;
    this.meters = meters;
    restarts =
        Counter.builder("bergwatch.topology.restarts")
            .description("Times that a thread of the topology was replaced after a failure")
            .register(meters);
  }

  static Map<String, Object> settings(Cluster cluster, Path stateFolder) {
    Map<String, Object> settings = cluster.clientSettings();
    Cluster.PRODUCER_SETTINGS.forEach(settings::putIfAbsent);
    settings.putIfAbsent(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 20_000);
    // While the last transaction is still closing, a broker defers the next one's first batch, and
    // would log an error for each that follows it.
    settings.putIfAbsent(ProducerConfig.MAX_IN_FLIGHT_REQUESTS_PER_CONNECTION, 1);
    String group = cluster.group("topology");
    settings.putAll(cluster.membership(group));
    settings.remove(ConsumerConfig.GROUP_ID_CONFIG);
    settings.put(StreamsConfig.APPLICATION_ID_CONFIG, group);
    settings.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    settings.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, COMMIT_INTERVAL_MILLIS);
    settings.put(StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG, 0);
    // Otherwise Streams would reuse a store that belongs to earlier topics of the same name.
    settings.put(
        StreamsConfig.STATE_DIR_CONFIG, stateFolder.resolve(cluster.installationId()).toString());
    settings.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, BoundedRocksDb.class);
    settings.put(
        StreamsConfig.DEFAULT_TIMESTAMP_EXTRACTOR_CLASS_CONFIG, LogAndSkipOnInvalidTimestamp.class);
    // A table's first event can be large, and a batch of them must fit in one transaction.
    settings.put(StreamsConfig.consumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 200);
    return settings;
  }

  @Override
  public void start() {
    CheckpointFiles.removeDamaged(stateFolder);
    KafkaStreams started =
        new KafkaStreams(topology, new StreamsConfig(settings(cluster, stateFolder)));
    started.setUncaughtExceptionHandler(this::restart);
    streams = started;
    started.start();
    KafkaStreamsMetrics metrics = new KafkaStreamsMetrics(started);
    metrics.bindTo(meters);
    streamsMetrics = metrics;
  }

  private synchronized StreamThreadExceptionResponse restart(Throwable failure) {
    restarts.increment();
    boolean repeated = System.nanoTime() - lastFailureNanos < 2 * Backoff.DEFAULT.max().toNanos();
    failuresInARow = repeated ? failuresInARow + 1 : 1;
    lastFailureNanos = System.nanoTime();
    Duration wait = Backoff.DEFAULT.after(failuresInARow);
    LOG.warnf(
        "The topology failed, and restarts in %s: %s",
        Text.span(wait), requireNonNullElse(failure.getCause(), failure));
    LockSupport.parkNanos(wait.toNanos());
    return StreamThreadExceptionResponse.REPLACE_THREAD;
  }

  /** False only when Streams has given up, which it does not do while Kafka is unreachable. */
  @Override
  public boolean live() {
    KafkaStreams started = streams;
    KafkaStreams.State state = started == null ? KafkaStreams.State.CREATED : started.state();
    return state != KafkaStreams.State.ERROR && state != KafkaStreams.State.PENDING_ERROR;
  }

  @Override
  public void close() {
    KafkaStreams started = streams;
    Optional.ofNullable(streamsMetrics).ifPresent(KafkaStreamsMetrics::close);
    if (started != null) {
      started.close(Duration.ofSeconds(10));
    }
  }
}
