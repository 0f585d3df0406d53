package io.bergwatch.chaos;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.evidence.store.Layout;
import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.evidence.store.TestEvidence;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.Codec;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.TestBroker;
import io.bergwatch.kafka.Topic;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.IncidentKinds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares what is on Kafka, and what the receiver got, with what the writer did. */
final class Audit {
  private final Writer writer;
  private final int renames;
  private final Map<TableName, List<Change>> changes;
  private final List<Transition> transitions;
  private final List<String> delivered;
  private final EvidenceSettings evidence;

  Audit(Stage stage) {
    writer = stage.writer;
    evidence = stage.evidence();
    renames = stage.churn.renames;
    changes =
        read(stage.cluster(), Topic.CHANGES, StoredFormats.CHANGE).stream()
            .collect(
                groupingBy(
                    FeedEntry::table, Collectors.mapping(FeedEntry::change, Collectors.toList())));
    transitions = read(stage.cluster(), Topic.INCIDENTS, StoredFormats.TRANSITION);
    delivered =
        stage.receiver.accepted().stream().map(each -> each.json().get("id").asText()).toList();
  }

  void assertNothingLostOrDoubled(Instant writingBegan) {
    for (Ledger ledger : writer.ledgers) {
      List<String> commits = new ArrayList<>();
      List<String> others = new ArrayList<>();
      for (Change change : changes.get(ledger.name())) {
        if (change instanceof Change.FieldChange field) {
          others.add(field.field().kind() + " " + field.field().fieldId());
        } else if (!(change instanceof Change.Commit commit)) {
          others.add(change.toString());
        } else if (commit.at().isAfter(writingBegan)
            || ledger.commits().contains(commit.snapshotId())) {
          commits.add(commit.snapshotId());
        }
      }
      assertThat(commits).as("commits of %s", ledger.name()).isEqualTo(ledger.commits());
      assertThat(others).as("other changes of %s", ledger.name()).isEqualTo(ledger.schemaChanges());
    }
    assertThat(transitions).extracting(Transition::id).doesNotHaveDuplicates();
  }

  /**
   * The changes topic has been compared with the ledger, so this compares the evidence with both.
   */
  void assertEvidenceIsComplete() {
    List<String> commits = new ArrayList<>();
    changes.forEach(
        (table, all) ->
            all.stream()
                .filter(Change.Commit.class::isInstance)
                .map(Change.Commit.class::cast)
                .forEach(
                    commit -> commits.add(table + " " + commit.snapshotId() + " " + commit.at())));
    assertThat(
            TestEvidence.rows(evidence, Layouts.COMMITS).stream()
                .map(
                    row ->
                        row.getField("table_name")
                            + " "
                            + row.getField("snapshot_id")
                            + " "
                            + Layout.timeIn(row, "committed_at"))
                .sorted()
                .toList())
        .as("the table commits")
        .isEqualTo(commits.stream().sorted().toList());
    assertThat(
            TestEvidence.rows(evidence, Layouts.INCIDENTS).stream()
                .map(row -> row.getField("incident_id") + "-" + row.getField("sequence"))
                .sorted()
                .toList())
        .as("the table incidents")
        .isEqualTo(transitions.stream().map(Transition::id).sorted().toList());
    assertThat(TestEvidence.rows(evidence, Layouts.SCHEMA_CHANGES))
        .hasSize(
            (int)
                changes.values().stream()
                    .flatMap(List::stream)
                    .filter(Change.FieldChange.class::isInstance)
                    .count());
    assertThat(TestEvidence.column(evidence, Layouts.GAPS, "evidence_table"))
        .isSubsetOf("table_states");
  }

  void assertAllDeliveredInOrder() {
    assertThat(delivered.stream().distinct())
        .as("first deliveries")
        .containsExactlyElementsOf(transitions.stream().map(Transition::id).toList());
  }

  void assertEveryDueIncidentRaised() {
    for (Writer.Victim victim : writer.victims) {
      assertThat(victim.timesBroken.get()).isPositive();
      assertThat(opened(victim.kind).filter(each -> victim.ledger.name().equals(each.table())))
          .as("%s of %s", victim.kind, victim.ledger.name())
          .hasSizeGreaterThanOrEqualTo(victim.timesBroken.get());
    }
  }

  void assertNothingFalselyRaised() {
    for (Ledger ledger : writer.ledgers) {
      assertThat(opened(IncidentKind.STALE).filter(each -> ledger.name().equals(each.table())))
          .as("stale while fresh")
          .noneMatch(incident -> ledger.freshAt(incident.openedAt(), Writer.MAX_AGE));
    }
    assertThat(opened(IncidentKind.SCHEMA_DRIFT)).hasSize(due(IncidentKind.SCHEMA_DRIFT));
    assertThat(opened(IncidentKind.DROPPED))
        .as("a swap, a temporary table or a rename taken for a drop")
        .isEmpty();
    assertThat(opened(IncidentKind.RENAMED)).hasSize(renames);
    assertThat(opened(IncidentKind.UNREADABLE)).as("a catalog's fault put on a table").isEmpty();
  }

  String summary() {
    return "%d commits and %d schema changes, each once on the changes topic and in the evidence; %d incidents due; opened: %s; %d transitions delivered in order, with %d repeats"
        .formatted(
            writer.ledgers.stream().mapToInt(ledger -> ledger.commits().size()).sum(),
            writer.ledgers.stream().mapToInt(ledger -> ledger.schemaChanges().size()).sum(),
            due(IncidentKind.STALE) + due(IncidentKind.SCHEMA_DRIFT),
            IncidentKinds.ALL.stream()
                .map(kind -> opened(kind).count() + " " + kind)
                .collect(joining(", ")),
            transitions.size(),
            delivered.size() - transitions.size());
  }

  private int due(IncidentKind kind) {
    return writer.victims.stream()
        .filter(each -> each.kind.equals(kind))
        .mapToInt(each -> each.timesBroken.get())
        .sum();
  }

  private Stream<Incident> opened(IncidentKind kind) {
    return transitions.stream()
        .filter(transition -> transition.step() == Transition.Step.OPENED)
        .map(Transition::incident)
        .filter(incident -> incident.kind().equals(kind));
  }

  private static <T> List<T> read(Cluster cluster, Topic topic, Codec<T> codec) {
    return TestBroker.records(cluster, topic).stream()
        .map(each -> codec.decode(each.value()))
        .toList();
  }
}
