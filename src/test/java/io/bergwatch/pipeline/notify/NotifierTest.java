package io.bergwatch.pipeline.notify;

import static io.bergwatch.pipeline.notify.OutboxFixture.STALE;
import static io.bergwatch.pipeline.notify.OutboxFixture.stale;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.engine.Timeline;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.KafkaSettings;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.query.RecentIncidents;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Against a real broker, with transactions on the topic as the topology writes them. */
class NotifierTest {
  private static final String BOTH = STALE.replace("ops", "[ops, chat]");
  private static final ConditionFactory SOON = await().atMost(Duration.ofMinutes(2));

  private final Cluster cluster = TestBroker.cluster();
  private final FakeSharedState shared = new FakeSharedState();
  private final List<Incident> readModel = shared.open;
  private final List<Notifier> notifiers = new ArrayList<>();
  @AutoClose private final Inbox ops = new Inbox();
  @AutoClose private final Inbox chat = new Inbox();
  @AutoClose private KafkaProducer<String, byte[]> producer;

  @BeforeEach
  void prepare() {
    cluster.prepareTopics();
    producer = like(Map.of("transactional.id", cluster.group("test")), "writer").producer();
    producer.initTransactions();
  }

  @AfterEach
  void stop() {
    notifiers.forEach(Notifier::close);
  }

  private Cluster like(Map<String, String> extra, String member) {
    Map<String, String> client = new HashMap<>(cluster.settings().client());
    client.putAll(extra);
    return new Cluster(new KafkaSettings(client, cluster.settings().prefix(), member, 2));
  }

  private Notifier start(String member, ReceiverSettings... receivers) {
    Cluster replica =
        like(Map.of("session.timeout.ms", "30000", "heartbeat.interval.ms", "200"), member);
    Notifier notifier = new Notifier(replica, shared, Clock.systemUTC());
    notifiers.add(notifier);
    notifier.configure(List.of(receivers), OutboxFixture.BASE);
    return notifier;
  }

  private static ReceiverSettings hook(String name, Inbox inbox) {
    return new ReceiverSettings(
        name, "webhook", Map.of("url", List.of(inbox.url()), "timeout", List.of("1h")));
  }

  private void publish(Timeline table, int from) {
    write(
        table.transitions().stream().skip(from).map(StoredFormats.TRANSITION::encode).toList(),
        true);
  }

  private void write(List<byte[]> values, boolean commit) {
    producer.beginTransaction();
    List<Future<RecordMetadata>> sent =
        values.stream()
            .map(
                value ->
                    producer.send(
                        new ProducerRecord<>(cluster.topic(Topic.INCIDENTS), "key", value)))
            .toList();
    producer.flush();
    sent.forEach(record -> assertThat(record).succeedsWithin(Duration.ZERO));
    if (commit) {
      producer.commitTransaction();
    } else {
      producer.abortTransaction();
    }
  }

  /** Of the transition at that offset, for the rule's receivers in alphabetical order. */
  private static List<Delivery.State> states(Notifier notifier, String rule, long offset) {
    return notifier
        .deliveries(stale("lake.a", rule).open().get(0), new RecentIncidents.LastStep(1, offset))
        .stream()
        .map(Delivery::state)
        .toList();
  }

  private static void awaitActive(Notifier notifier) {
    SOON.until(() -> notifier.statuses().stream().allMatch(ReceiverStatus::active));
  }

  private static void awaitEvents(Inbox inbox, String... expected) {
    SOON.until(() -> inbox.accepted().size() >= expected.length);
    assertThat(inbox.accepted())
        .map(Inbox.Request::json)
        .map(
            event ->
                event.get("subject").asText()
                    + " "
                    + event.get("type").asText().replaceAll(".*\\.", ""))
        .containsExactly(expected);
  }

  @Test
  void aHungReceiverDelaysNoOtherAndGetsEverythingAfterARestart() {
    chat.hang();
    Notifier first = start("a", hook("ops", ops), hook("chat", chat));
    awaitActive(first);

    publish(stale("lake.a", BOTH).acknowledge("").load(), 0);

    awaitEvents(ops, "lake.a opened", "lake.a acknowledged", "lake.a resolved");
    SOON.until(
        () ->
            first.statuses().stream()
                .map(ReceiverStatus::backlog)
                .toList()
                .equals(List.of(0L, 3L)));
    assertThat(first.live()).isTrue();
    SOON.until(
        () ->
            states(first, BOTH, 2).equals(List.of(Delivery.State.PENDING, Delivery.State.SENT))
                && chat.attempts().size() == 1);

    first.close();
    start("a", hook("ops", ops), hook("chat", chat.answer(200)));
    publish(stale("lake.b", BOTH), 0);

    awaitEvents(chat, "lake.a opened", "lake.a acknowledged", "lake.a resolved", "lake.b opened");
    awaitEvents(ops, "lake.a opened", "lake.a acknowledged", "lake.a resolved", "lake.b opened");
    assertThat(chat.attempts().get(0).body()).isEqualTo(chat.accepted().get(0).body());
  }

  @Test
  void aNewReceiverGetsWhatIsOpenAndNoHistoryEvenIfItsFirstTryIsCutShort() {
    Timeline open = stale("lake.open", STALE).acknowledge("");
    publish(stale("lake.over", STALE).load(), 0);
    publish(open, 0);
    readModel.addAll(open.open());
    readModel.addAll(stale("lake.older-than-the-topic", STALE).open());
    Notifier first = start("a", hook("ops", ops.answer(503)));
    SOON.until(() -> !ops.attempts().isEmpty());
    first.close();

    publish(open.load(), 2);
    readModel.remove(0);
    start("a", hook("ops", ops.answer(200)));

    awaitEvents(ops, "lake.older-than-the-topic opened", "lake.open opened", "lake.open resolved");
  }

  @Test
  void aRefusalIsShownAfterARestartAndWarnsUntilItsIncidentEnds() {
    Timeline table = stale("lake.a", STALE);
    Notifier first = start("a", hook("ops", ops.answer(400)));
    awaitActive(first);
    publish(table, 0);
    SOON.until(() -> states(first, STALE, 0).contains(Delivery.State.REFUSED));
    first.close();
    readModel.addAll(table.open());

    Notifier second = start("b", hook("ops", ops.answer(200)));
    awaitActive(second);
    assertThat(states(second, STALE, 0)).containsExactly(Delivery.State.REFUSED);
    assertThat(second.statuses().get(0).lastError()).contains("lake.a", "HTTP 400");
    readModel.clear();
    assertThat(second.statuses().get(0).lastError()).isNull();
  }

  @Test
  void everyReplicaShowsThatAReceiverIsGone() {
    Notifier first = start("a", hook("ops", ops.answer(410)));
    awaitActive(first);
    publish(stale("lake.a", STALE), 0);
    Notifier second = start("b", hook("ops", ops));

    SOON.until(
        () ->
            Stream.of(first, second)
                .allMatch(each -> states(each, STALE, 0).contains(Delivery.State.STOPPED)));
  }

  @Test
  void loweringMinSeveritySendsWhatIsOpenAndRaisingItStillSendsTheEnd() {
    ReceiverSettings critical =
        new ReceiverSettings(
            "ops",
            "webhook",
            Map.of("url", List.of(ops.url()), "min-severity", List.of("critical")));
    Timeline table = stale("lake.a", STALE);
    Notifier notifier = start("a", critical);
    awaitActive(notifier);
    publish(table, 0);
    SOON.until(() -> !shared.deliveries().isEmpty());

    notifier.configure(List.of(hook("ops", ops.answer(503))), OutboxFixture.BASE);
    SOON.until(() -> states(notifier, STALE, 0).contains(Delivery.State.RETRYING));
    ops.answer(200);
    SOON.until(() -> states(notifier, STALE, 0).contains(Delivery.State.SENT));

    notifier.configure(List.of(critical), OutboxFixture.BASE);
    publish(table.load(), 1);
    awaitEvents(ops, "lake.a opened", "lake.a resolved");
  }

  @Test
  void aReplicaWhoseReadModelIsBehindDoesNotFireAnAlertThatHasEnded() {
    ReceiverSettings alerts =
        new ReceiverSettings("ops", "alertmanager", Map.of("url", List.of(ops.url())));
    Timeline ended = stale("lake.ended", STALE);
    Notifier first = start("a", alerts);
    awaitActive(first);
    readModel.addAll(ended.open());
    publish(ended.load(), 0);
    SOON.until(
        () ->
            !shared.deliveries().isEmpty()
                && shared.deliveries().iterator().next().incident() == null);
    first.close();

    start("b", new ReceiverSettings("ops", "alertmanager", Map.of("url", List.of(chat.url()))));
    publish(stale("lake.next", STALE), 0);

    SOON.until(
        () -> chat.accepted().stream().anyMatch(request -> request.body().contains("lake.next")));
    assertThat(chat.accepted()).noneMatch(request -> request.body().contains("lake.ended"));
  }

  @Test
  void stepsThatKafkaLostAreMadeUpOnceTheReadModelIsKnownToBeCurrent() {
    awaitActive(start("a", hook("ops", ops)));
    publish(stale("lake.vanished", STALE), 0);
    awaitEvents(ops, "lake.vanished opened");
    readModel.addAll(stale("lake.unsent", STALE).open());
    shared.current = true;

    SOON.until(() -> ops.accepted().size() == 3);
    assertThat(ops.accepted().subList(1, 3))
        .map(
            request ->
                request.json().at("/data/table").asText()
                    + " "
                    + request.json().at("/data/resolution").asText())
        .containsOnly("lake.vanished lost", "lake.unsent null");
  }

  @Test
  void aTeamsWorkflowThatIsOffIsTriedAgain() {
    ops.answer(400, "{\"error\":{\"code\":\"WorkflowTriggerIsNotEnabled\"}}", Map.of());
    awaitActive(
        start(
            "a",
            new ReceiverSettings(
                "ops", "teams", Map.of("url", List.of(ops.url()), "group-wait", List.of("0s")))));
    publish(stale("lake.a", STALE), 0);
    SOON.until(() -> !ops.attempts().isEmpty());

    ops.answer(200);

    SOON.until(() -> ops.accepted().size() == 1);
  }

  @Test
  void aRefusedMessageIsNotShownAsSent() {
    Notifier notifier = start("a", hook("ops", ops.answer(400)));
    awaitActive(notifier);
    publish(stale("lake.a", BOTH), 0);

    SOON.until(
        () ->
            states(notifier, BOTH, 0)
                .equals(List.of(Delivery.State.SKIPPED, Delivery.State.REFUSED)));
  }

  @Test
  void aCorrectedAddressGetsTheBacklogButNoAbortedOrMalformedRecord() {
    Notifier notifier = start("a", hook("ops", chat.answer(410)));
    awaitActive(notifier);
    write(
        List.of(StoredFormats.TRANSITION.encode(stale("lake.aborted", STALE).transitions().get(0))),
        false);
    write(List.of("not JSON".getBytes(UTF_8)), true);
    publish(stale("lake.a", STALE), 0);
    SOON.until(() -> notifier.statuses().get(0).lastError() != null);

    notifier.configure(List.of(hook("ops", ops)), OutboxFixture.BASE);

    awaitEvents(ops, "lake.a opened");
    SOON.until(() -> notifier.statuses().get(0).delivered() == 1);
    assertThat(notifier.statuses().get(0).failedAttempts()).isOne();
  }

  @Test
  void aBacklogTooLongForMemoryIsCountedAndDelivered() {
    Map<String, List<String>> keys =
        Map.of("url", List.of(ops.answer(503).url()), "group-wait", List.of("0s"));
    Notifier notifier = start("a", new ReceiverSettings("ops", "slack", keys));
    awaitActive(notifier);
    byte[] opening = StoredFormats.TRANSITION.encode(stale("lake.a", STALE).transitions().get(0));

    write(Collections.nCopies(25_000, opening), true);
    publish(stale("lake.last", STALE), 0);
    SOON.until(() -> notifier.statuses().get(0).backlog() > 25_000);
    ops.answer(200);

    SOON.until(() -> shared.deliveries().size() == 2 && notifier.statuses().get(0).backlog() == 0);
    assertThat(ops.accepted())
        .last()
        .extracting(Inbox.Request::body)
        .asString()
        .contains("lake.last");
  }

  @Test
  void anIncidentOfALaterReleasesKindIsDeliveredWhole() throws IOException {
    ObjectNode later =
        (ObjectNode)
            Json.MAPPER.readTree(
                StoredFormats.TRANSITION.encode(stale("lake.a", BOTH).transitions().get(0)));
    ObjectNode incident =
        later.withObject("/incident").put("kind", "late_data").put("owner", "finance");
    incident.putObject("evidence").put("type", "late_rows").put("days", 3);
    Notifier notifier =
        start(
            "a",
            hook("ops", ops),
            new ReceiverSettings(
                "chat", "slack", Map.of("url", List.of(chat.url()), "group-wait", List.of("0s"))));
    awaitActive(notifier);

    write(List.of(later.toString().getBytes(UTF_8)), true);

    SOON.until(() -> !ops.accepted().isEmpty() && !chat.accepted().isEmpty());
    JsonNode delivered = ops.accepted().get(0).json().get("data");
    Stream.of("kind", "evidence", "owner")
        .forEach(field -> assertThat(delivered.get(field)).isEqualTo(incident.get(field)));
    assertThat(chat.accepted().get(0).body()).contains("lake.a (late data)");
  }

  @Test
  void deliveryStopsAtARecordOfALaterFormatAndKeepsItsOffset() throws Exception {
    awaitActive(start("a", hook("ops", ops)));

    write(
        List.of(
            StoredFormats.TRANSITION.encode(stale("lake.a", STALE).transitions().get(0)),
            "{\"v\":2}".getBytes(UTF_8),
            StoredFormats.TRANSITION.encode(stale("lake.b", STALE).transitions().get(0))),
        true);

    try (Admin admin = cluster.admin()) {
      SOON.untilAsserted(
          () ->
              assertThat(
                      admin
                          .listConsumerGroupOffsets(cluster.group("receiver.ops"))
                          .partitionsToOffsetAndMetadata()
                          .get()
                          .values())
                  .extracting(OffsetAndMetadata::offset)
                  .containsExactly(1L));
    }
    awaitEvents(ops, "lake.a opened");
  }

  @Test
  void oneReplicaDeliversAndTheOtherKnowsHowFarAndTakesOver() {
    Notifier first = start("a", hook("ops", ops));
    awaitActive(first);
    publish(stale("lake.a", STALE), 0);
    SOON.until(() -> states(first, STALE, 0).contains(Delivery.State.SENT));

    Notifier second = start("b", hook("ops", ops));
    SOON.until(() -> states(second, STALE, 0).contains(Delivery.State.SENT));
    assertThat(second.statuses().get(0).active()).isFalse();
    first.close();
    publish(stale("lake.b", STALE), 0);

    awaitEvents(ops, "lake.a opened", "lake.b opened");
  }
}
