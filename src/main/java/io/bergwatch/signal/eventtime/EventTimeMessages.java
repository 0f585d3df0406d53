package io.bergwatch.signal.eventtime;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.signal.Assessment;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.support.text.Text;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The sentences about late and missing data. */
final class EventTimeMessages {

  static final Assessment SETTLING =
      new Assessment.Unknown("rows were just deleted, and may be about to be loaded again");

  /** Why the newest time or the verdict is unknown, with the remedy; null if neither is. */
  static @Nullable String unknownBecause(Lateness lateness) {
    Lateness.Judged table = lateness.table();
    ManifestQuery.TimeColumn column = lateness.rule().column();
    if (table == null) {
      return column == null
          ? "its event time is unknown: the rule names no column, and no commit has a Kafka Connect watermark. Set event-time.column"
          : unreadable(lateness.facts());
    }
    if (column != null && requireNonNull(lateness.facts().times()).newest() == null) {
      return "no row has a time in `" + column.name() + "`";
    }
    if (lateness.isLearning()) {
      return "the usual delay of its events is not learned yet: that needs six loads with newer events";
    }
    Lateness.Judged doubtful = lateness.all(Verdict.UNKNOWN).stream().findFirst().orElse(table);
    String subject =
        doubtful.equals(table)
            ? "its newest event time"
            : "the newest event time of " + name(doubtful.value());
    if (column != null && doubtful.newest().bound() == NewestTime.Bound.UNKNOWN) {
      return subject + " is unknown: " + withoutBounds(column.name());
    }
    return doubtful.verdict() != Verdict.UNKNOWN
        ? null
        : "%s is at most %s, which proves it neither late nor on time: deletes may have removed those rows, or only their partition is known"
            .formatted(subject, Text.time(doubtful.newest().atMost()));
  }

  static String unreadable(ManifestFacts facts) {
    return "its event times cannot be read: " + requireNonNull(facts.timesProblem()).message();
  }

  static String withoutBounds(String column) {
    return "a data file has no usable bounds for `%1$s`. Set the table property `write.metadata.metrics.column.%1$s` to full, and check that the column holds real times (a string in ISO 8601), not placeholders such as 9999-12-31"
        .formatted(column);
  }

  static String late(LateDataSignal.LateData late, Lateness lateness) {
    String limit = Text.span(requireNonNull(lateness.limit()));
    String expected =
        lateness.rule().auto()
            ? "; the limit learned from its past is " + limit
            : "; the limit is " + limit;
    if (!late.wholeTable()) {
      List<String> values =
          late.partitions().stream()
              .map(partition -> name(partition.value()) + " since " + Text.time(partition.atMost()))
              .toList();
      return "no newer events for %d of %s of `%s`: %s%s"
          .formatted(
              values.size(),
              Text.count(lateness.partitions().size(), "value"),
              late.per(),
              Text.firstFew(values),
              expected);
    }
    if (late.column() == null) {
      return "its watermark is at " + Text.time(late.atMost()) + expected;
    }
    if (requireNonNull(lateness.facts().times()).newest() == null) {
      return "no row has had a time in `%s` since %s"
          .formatted(late.column(), Text.time(late.atMost()));
    }
    return "its newest `%s` is %s%s%s"
        .formatted(
            late.column(),
            late.bound() == NewestTime.Bound.EXACT ? "" : "no later than ",
            Text.time(late.atMost()),
            expected);
  }

  static String remedy(LateDataSignal.LateData late) {
    return late.wholeTable()
        ? "Its commits bring no newer events: look at what the job reads."
        : "Look at the source of those values. If one has ended for good, accept the incident to retire it.";
  }

  private static String name(@Nullable String value) {
    return value == null ? "null" : "`" + value + "`";
  }

  private EventTimeMessages() {}
}
