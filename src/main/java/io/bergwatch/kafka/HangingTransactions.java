package io.bergwatch.kafka;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/**
 * Aborts the transactions that are open in a partition though their coordinator has finished them.
 * A log that lost its tail can have one, and every reader of committed records would stop there.
 */
final class HangingTransactions {
  private static final Logger LOG = Logger.getLogger(HangingTransactions.class);
  private static final int LOADING_ATTEMPTS = 100;

  private record OpenTransaction(
      TopicPartition partition,
      long producerId,
      int producerEpoch,
      int coordinatorEpoch,
      long startOffset) {}

  /**
   * Aborting a transaction that its coordinator goes on to commit would lose a part of it. So one
   * is aborted only if it was open both before and after the coordinator left its partition out.
   */
  static void abortAll(String bootstrap) {
    try (Admin admin =
        Admin.create(
            Map.of(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG,
                bootstrap,
                AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG,
                false))) {
      List<OpenTransaction> before = openTransactions(admin);
      if (before.isEmpty()) {
        return;
      }
      Map<Long, Set<TopicPartition>> coordinated = partitionsByProducer(admin);
      for (OpenTransaction transaction : openTransactions(admin)) {
        Set<TopicPartition> inProgress = coordinated.get(transaction.producerId());
        if (before.contains(transaction)
            && inProgress != null
            && !inProgress.contains(transaction.partition())) {
          abort(admin, transaction);
        }
      }
    } catch (ExecutionException e) {
      LOG.warnf("Cannot look for transactions that a crash left open: %s", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static List<OpenTransaction> openTransactions(Admin admin)
      throws ExecutionException, InterruptedException {
    List<OpenTransaction> open = new ArrayList<>();
    for (var partition : admin.describeProducers(partitions(admin)).all().get().entrySet()) {
      for (ProducerState producer : partition.getValue().activeProducers()) {
        producer
            .currentTransactionStartOffset()
            .ifPresent(
                start ->
                    open.add(
                        new OpenTransaction(
                            partition.getKey(),
                            producer.producerId(),
                            producer.producerEpoch(),
                            Math.max(0, producer.coordinatorEpoch().orElse(0)),
                            start)));
      }
    }
    return open;
  }

  /** A coordinator that has not begun to load its log lists nothing, and reports no error. */
  private static Map<Long, Set<TopicPartition>> partitionsByProducer(Admin admin)
      throws ExecutionException, InterruptedException {
    Collection<TransactionListing> known = admin.listTransactions().all().get();
    for (int attempt = 0; known.isEmpty() && attempt < LOADING_ATTEMPTS; attempt++) {
      Thread.sleep(100);
      known = admin.listTransactions().all().get();
    }
    return admin
        .describeTransactions(known.stream().map(TransactionListing::transactionalId).toList())
        .all()
        .get()
        .values()
        .stream()
        .collect(
            toMap(TransactionDescription::producerId, TransactionDescription::topicPartitions));
  }

  private static List<TopicPartition> partitions(Admin admin)
      throws ExecutionException, InterruptedException {
    Set<String> topics = admin.listTopics(new ListTopicsOptions().listInternal(true)).names().get();
    return admin.describeTopics(topics).allTopicNames().get().values().stream()
        .flatMap(
            topic ->
                topic.partitions().stream()
                    .map(each -> new TopicPartition(topic.name(), each.partition())))
        .toList();
  }

  private static void abort(Admin admin, OpenTransaction open)
      throws ExecutionException, InterruptedException {
    LOG.warnf(
        "%s has lost the end of a transaction, as after a power cut. That transaction is aborted.",
        open.partition());
    admin
        .abortTransaction(
            new AbortTransactionSpec(
                open.partition(),
                open.producerId(),
                (short) open.producerEpoch(),
                open.coordinatorEpoch()))
        .all()
        .get();
  }
}
