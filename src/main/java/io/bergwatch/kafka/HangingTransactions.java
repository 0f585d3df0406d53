package io.bergwatch.kafka;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.TopicPartition;
import org.jboss.logging.Logger;

/**
 * Aborts the transactions that are open in a partition though their coordinator has finished them.
 * A log that lost its tail can have one, and every reader of committed records would stop there.
 */
final class HangingTransactions {
  private static final Logger LOG = Logger.getLogger(HangingTransactions.class);
  private static final List<TransactionState> UNFINISHED =
      List.of(
          TransactionState.ONGOING,
          TransactionState.PREPARE_ABORT,
          TransactionState.PREPARE_COMMIT);

  /** No producer may begin a transaction meanwhile. */
  static void abortAll(String bootstrap) {
    try (Admin admin =
        Admin.create(
            Map.of(
                AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG,
                bootstrap,
                AdminClientConfig.ENABLE_METRICS_PUSH_CONFIG,
                false))) {
      Set<Long> unfinished = unfinishedProducers(admin);
      for (var partition : admin.describeProducers(partitions(admin)).all().get().entrySet()) {
        for (ProducerState producer : partition.getValue().activeProducers()) {
          if (producer.currentTransactionStartOffset().isPresent()
              && !unfinished.contains(producer.producerId())) {
            abort(admin, partition.getKey(), producer);
          }
        }
      }
    } catch (ExecutionException e) {
      LOG.warnf("Cannot look for transactions that a crash left open: %s", e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Set<Long> unfinishedProducers(Admin admin)
      throws ExecutionException, InterruptedException {
    return admin
        .listTransactions(new ListTransactionsOptions().filterStates(UNFINISHED))
        .all()
        .get()
        .stream()
        .map(TransactionListing::producerId)
        .collect(toSet());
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

  private static void abort(Admin admin, TopicPartition partition, ProducerState producer)
      throws ExecutionException, InterruptedException {
    LOG.warnf(
        "%s has lost the end of a transaction, as after a power cut. That transaction is aborted.",
        partition);
    AbortTransactionSpec transaction =
        new AbortTransactionSpec(
            partition,
            producer.producerId(),
            (short) producer.producerEpoch(),
            Math.max(0, producer.coordinatorEpoch().orElse(0)));
    admin.abortTransaction(transaction).all().get();
  }
}
