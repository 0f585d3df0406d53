package io.bergwatch.web.api;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.query.TableState;
import io.bergwatch.signal.freshness.ClockReading;
import io.bergwatch.signal.freshness.Freshness;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.signal.uniform.UniformState;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts where a table stands into one sentence, and what to do about it into another. */
final class Sentence {
  private static final int MOST_COLUMNS = 3;

  private final TableStatus table;
  private final Instant now;

  Sentence(TableStatus table, Instant now) {
    this.table = table;
    this.now = now;
  }

  String of(TableState condition) {
    String words =
        switch (condition) {
          case DROPPED -> "the table has been gone for " + since(requireNonNull(table.droppedAt()));
          case STALE -> stale();
          case SCHEMA_DRIFT -> drift();
          case UNIFORM_LAG -> lag();
          case VOLUME -> incident(IncidentKind.VOLUME).orElseThrow().summary();
          case UNREADABLE -> unreadable(requireNonNull(table.failure()));
          case UNOBSERVED -> "its polls are overdue, so what is known of it may no longer be true";
          case UNKNOWN -> unknown();
          case FRESH -> lastData() + deadline().map(this::nextDue).orElse("");
          case MEASURED -> lastData() + "; no freshness rule applies";
        };
    return Text.sentence(words);
  }

  /** Null where there is nothing to do, or the incident itself says what. */
  @Nullable String remedy(TableState condition) {
    return switch (condition) {
      case STALE ->
          writerIsAlive()
              ? "Its writer still commits, but no rows: look at what feeds the job."
              : "Its writer has stopped committing: look at the job that loads it.";
      case SCHEMA_DRIFT ->
          "Undo the change, or accept the schema once the table's readers cope with it.";
      case DROPPED -> "Restore the table, or accept the drop if it was intended.";
      case VOLUME -> "Check the last loads, and accept the volume if it was intended.";
      case UNREADABLE ->
          "`bergwatch doctor` tests the catalog and its storage, and names what is missing.";
      case UNOBSERVED -> "Check that Kafka and every replica run.";
      case MEASURED ->
          "It is never called stale. `bergwatch suggest` proposes a rule from its history.";
      case UNIFORM_LAG, UNKNOWN, FRESH -> null;
    };
  }

  /** Whether it made an empty commit in the later half of the time without data. */
  private boolean writerIsAlive() {
    Freshness freshness = freshness();
    return freshness != null
        && freshness.commit().age(now).compareTo(freshness.data().age(now).dividedBy(2)) < 0;
  }

  private String stale() {
    String overdue =
        deadline()
            .filter(now::isAfter)
            .map(due -> ", " + since(due) + " past its deadline")
            .orElse("");
    if (overdue.isEmpty()) {
      return lastData() + ", and its incident is held open until that has lasted";
    }
    ClockReading data = requireNonNull(freshness()).data();
    String atLeast = data.claimed().bound() == LastChange.Bound.AT_MOST ? "at least " : "";
    return "no new data for " + atLeast + since(data.countsFrom()) + overdue;
  }

  private String drift() {
    int total = requireNonNull(table.signals()).breakingChanges();
    List<String> named =
        incident(IncidentKind.SCHEMA_DRIFT).map(Incident::evidence).stream()
            .flatMap(evidence -> ((Evidence.BreakingChanges) evidence).changes().stream())
            .limit(MOST_COLUMNS)
            .map(Sentence::inBrief)
            .toList();
    return Text.count(total, "breaking change")
        + " since the accepted schema"
        + (named.isEmpty()
            ? ""
            : ": " + String.join(", ", named) + (total > named.size() ? ", and more" : ""));
  }

  private static String inBrief(SchemaChange change) {
    String column = "`" + Text.clip(change.path(), 80) + "`";
    return change.kind() == SchemaChange.Kind.RENAMED
        ? "`" + Text.clip(requireNonNull(change.from()), 80) + "` renamed to " + column
        : column + " " + Text.code(change.kind()).replace('_', ' ');
  }

  private String lag() {
    UniformLag lag = requireNonNull(table.signals()).uniform();
    if (lag == null || lag.state() != UniformState.BEHIND || lag.affectedSince() == null) {
      return lag == null ? "the Delta log is no longer read" : lag.describe();
    }
    return "Iceberg readers have been behind Delta for "
        + since(lag.affectedSince())
        + ", now by "
        + Text.count(requireNonNull(lag.versions()), "version");
  }

  private String unreadable(Failure failure) {
    return (failure.partial() ? "reads of its Delta log" : "reads")
        + " have failed for "
        + since(failure.since())
        + (failure.widespread() ? ", like those of its whole catalog: " : ": ")
        + failure.problem().message();
  }

  private String unknown() {
    Freshness freshness = freshness();
    if (freshness == null) {
      return "its history is still being read";
    }
    if (table.incidents().withheld()) {
      return lastData() + ", and a snooze or a maintenance window is keeping an incident back";
    }
    if (freshness.stillLearning()) {
      return lastData() + "; its rhythm is not learned yet";
    }
    return deadline()
        .filter(now::isAfter)
        .map(due -> "its deadline passed " + since(due) + " ago, and it has not been read since")
        .orElse(lastData() + "; the history that could prove it fresh is gone");
  }

  private String lastData() {
    Freshness freshness = freshness();
    if (freshness == null) {
      return "when its data last changed is not known";
    }
    String age = since(freshness.data().countsFrom());
    return switch (freshness.data().claimed().bound()) {
      case EXACT -> "new data arrived " + age + " ago";
      case AT_MOST -> "new data arrived " + age + " ago or earlier";
      case NONE -> "it has had no data in its " + age;
    };
  }

  private String nextDue(Instant deadline) {
    return deadline.isAfter(now)
        ? "; next due in " + Text.roughSpan(Duration.between(now, deadline))
        : "; next due now";
  }

  private @Nullable Freshness freshness() {
    return table.signals() == null ? null : table.signals().freshness();
  }

  private Optional<Instant> deadline() {
    return Optional.ofNullable(freshness()).map(Freshness::deadline);
  }

  private Optional<Incident> incident(IncidentKind kind) {
    return table.incidents().open().stream().filter(each -> each.kind() == kind).findAny();
  }

  private String since(Instant time) {
    return Text.roughSpan(Duration.between(time, now));
  }
}
