package io.bergwatch.query.wait;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.VisibleActivity;
import io.bergwatch.signal.Signals;
import io.bergwatch.signal.eventtime.EventTime;
import io.bergwatch.signal.eventtime.EventTimeRule;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline waits for in a table. All of it must hold.
 *
 * @param partition values by the names of their fields
 */
public record Condition(
    @Nullable Instant dataSince,
    Map<String, String> partition,
    @Nullable Instant eventTimeReaches) {
  /**
   * From what was typed. With nothing, it waits for new data. Throws {@link
   * IllegalArgumentException} with the remedy.
   */
  public static Condition parse(
      @Nullable String dataSince,
      List<String> partition,
      @Nullable String eventTimeReaches,
      Instant now) {
    Map<String, String> values = new TreeMap<>();
    for (String pair : partition) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2
          || parts[0].isBlank()
          || values.put(parts[0].strip(), parts[1]) != null) {
        throw new IllegalArgumentException(
            "'"
                + Text.clip(pair, 60)
                + "' names no further field. Write each once, as day=2026-03-02.");
      }
    }
    boolean unspecified = dataSince == null && values.isEmpty() && eventTimeReaches == null;
    return new Condition(
        unspecified ? now : time(dataSince, now), values, time(eventTimeReaches, now));
  }

  /** A time with no zone is in UTC, a date is its first moment, and a duration is that long ago. */
  private static @Nullable Instant time(@Nullable String typed, Instant now) {
    if (typed == null) {
      return null;
    }
    String text = typed.strip();
    try {
      if (!text.matches("\\d{4}-.*")) {
        return text.equalsIgnoreCase("now") ? now : now.minus(Durations.parse(text));
      }
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text.length() == 10 ? text + "T00:00" : text.replaceFirst(" ", "T"),
              Instant::from,
              LocalDateTime::from);
      return time instanceof LocalDateTime local
          ? local.toInstant(ZoneOffset.UTC)
          : Instant.from(time);
    } catch (DateTimeException | IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "'"
              + Text.clip(text, 60)
              + "' is not a time. Write 2026-03-02T06:00:00Z, 2026-03-02, or 2h for that long ago.",
          e);
    }
  }

  /**
   * What does not hold yet, in words; empty once all does.
   *
   * @param status null if there is no such table
   * @param hasPartition looks in the manifests
   * @throws IllegalArgumentException if it can never hold
   */
  public List<String> unmetIn(
      @Nullable TableStatus status, Policy policy, Predicate<TableFacts> hasPartition) {
    TableFacts facts = status == null || status.droppedAt() != null ? null : status.facts();
    if (status != null && status.failure() != null && !status.failure().partial()) {
      return List.of("a read that succeeds: " + status.failure().problem().message());
    }
    if (status == null || facts == null) {
      return List.of("the table to exist");
    }
    if (facts.iceberg() == null) {
      return List.of("its first conversion from Delta");
    }
    return Stream.of(data(facts, policy), partition(facts, hasPartition), eventTime(status, policy))
        .flatMap(Optional::stream)
        .toList();
  }

  private Optional<String> data(TableFacts facts, Policy policy) {
    LastChange load =
        VisibleActivity.of(facts, Signals.scopeOf(policy)).orElseThrow().lastLoadOrBound();
    if (dataSince == null
        || (load.bound() == LastChange.Bound.EXACT && !load.at().isBefore(dataSince))) {
      return Optional.empty();
    }
    String last =
        switch (load.bound()) {
          case EXACT -> "the last came at " + Json.time(load.at());
          case AT_MOST -> "its metadata no longer shows when the last came";
          case NONE -> "it has none yet";
        };
    boolean unconverted = facts.deltaLog() != null && facts.deltaLog().firstAffecting() != null;
    return Optional.of(
        "data since "
            + Json.time(dataSince)
            + "; "
            + last
            + (unconverted ? ", and Delta has newer that is not converted yet" : ""));
  }

  private Optional<String> partition(TableFacts facts, Predicate<TableFacts> hasPartition) {
    String words = "the partition " + String.join(", ", partitionPairs());
    try {
      return partition.isEmpty() || hasPartition.test(facts)
          ? Optional.empty()
          : Optional.of(words);
    } catch (ReadException e) {
      return Optional.of(words + ": " + e.problem().message());
    }
  }

  private Optional<String> eventTime(TableStatus status, Policy policy) {
    if (eventTimeReaches == null) {
      return Optional.empty();
    }
    if (policy.rule(EventTimeRule.KEY) == null) {
      throw new IllegalArgumentException(
          "No rule says which column holds its event time. Add one with event-time: {column: NAME}.");
    }
    EventTime measured = status.measurement(EventTime.KEY);
    Instant proven =
        measured == null
            ? null
            : measured.newest() == null ? measured.watermark() : measured.newest().atLeast();
    if (proven != null && !proven.isBefore(eventTimeReaches)) {
      return Optional.empty();
    }
    String known =
        proven != null
            ? "the newest is " + Json.time(proven)
            : requireNonNullElse(
                measured == null ? null : measured.unknownBecause(), "none is known yet");
    return Optional.of("an event at " + Json.time(eventTimeReaches) + " or later; " + known);
  }

  private List<String> partitionPairs() {
    return partition.entrySet().stream().map(Object::toString).toList();
  }

  /** As the parameters of the route. */
  public String query() {
    return Stream.of(
            Stream.ofNullable(dataSince).map(time -> "dataSince=" + time),
            partitionPairs().stream().map(pair -> "partition=" + Text.urlEncode(pair)),
            Stream.ofNullable(eventTimeReaches).map(time -> "eventTimeReaches=" + time))
        .flatMap(parameters -> parameters)
        .collect(joining("&"));
  }
}
