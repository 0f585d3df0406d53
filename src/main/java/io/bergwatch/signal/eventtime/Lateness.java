package io.bergwatch.signal.eventtime;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.signal.ManifestView;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.freshness.Verdict;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.support.Lazy;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a table's event times by its rule. The signal and the reports both go by this. */
final class Lateness {
  /**
   * The verdict on the table as a whole, or on one partition value.
   *
   * @param verdict null if the rule has no limit, or the lateness was accepted
   * @param deadline when even the upper bound is too old; null in the same cases
   */
  record Judged(
      @Nullable String value,
      NewestTime newest,
      @Nullable Verdict verdict,
      @Nullable Instant deadline,
      boolean accepted) {}

  private final EventTimeRule rule;
  private final LateDataState state;
  private final ManifestView manifests;
  private final Lazy<Rhythm> rhythm;
  private final @Nullable Judged table;
  private final List<Judged> partitions;

  Lateness(EventTimeRule rule, TableDetails details, ManifestView manifests) {
    this.rule = rule;
    this.state = requireNonNullElse(details.state(LateDataState.KEY), LateDataState.NONE);
    this.manifests = manifests;
    this.rhythm = new Lazy<>(() -> FreshnessSignal.rhythmOf(details));
    EventTimes times = timesIn(manifests.facts(), rule);
    if (times == null) {
      table = null;
      partitions = List.of();
      return;
    }
    // A table without a time counts from when it was first seen like that, and proves nothing.
    NewestTime none =
        new NewestTime(
            NewestTime.Bound.UNKNOWN,
            requireNonNullElse(state.emptySince(), manifests.facts().committedAt()),
            null);
    Set<@Nullable String> retired = new HashSet<>();
    state.retired().forEach(partition -> retired.add(partition.value()));
    table = judge(null, requireNonNullElse(times.newest(), none), state.acceptedUpTo() != null);
    partitions =
        times.partitions().stream()
            .map(
                partition ->
                    judge(
                        partition.value(), partition.newest(), retired.contains(partition.value())))
            .toList();
  }

  /**
   * The times that the rule goes by: those of its column, or else the watermark. Null if they are
   * not known.
   */
  static @Nullable EventTimes timesIn(ManifestFacts facts, EventTimeRule rule) {
    if (rule.column() != null) {
      return facts.times();
    }
    Instant watermark = facts.watermark();
    return watermark == null
        ? null
        : new EventTimes(
            new NewestTime(NewestTime.Bound.EXACT, watermark, watermark), List.of(), null);
  }

  private Judged judge(@Nullable String value, NewestTime newest, boolean accepted) {
    if (!rule.hasLimit() || accepted) {
      return new Judged(value, newest, null, null, accepted);
    }
    if (rule.auto() && !state.delay().isLearned()) {
      return new Judged(value, newest, Verdict.UNKNOWN, null, false);
    }
    Instant deadline = deadlineOf(newest.atMost());
    Verdict verdict = Verdict.UNKNOWN;
    if (manifests.heldAfter(deadline)) {
      verdict = Verdict.STALE;
    } else if (newest.atLeast() != null
        && !manifests.deadlines().passed(deadlineOf(newest.atLeast()))) {
      verdict = Verdict.FRESH;
    }
    return new Judged(value, newest, verdict, deadline, false);
  }

  private Instant deadlineOf(Instant newest) {
    return rule.maxAge() == null
        ? state.delay().deadline(newest, rhythm.get())
        : newest.plus(rule.maxAge());
  }

  boolean isLearning() {
    return rule.auto() && !state.delay().isLearned() && state.acceptedUpTo() == null;
  }

  /** The rule's limit, or the one that was learned; null if there is neither. */
  @Nullable Duration limit() {
    return rule.auto() && state.delay().isLearned() ? state.delay().limit() : rule.maxAge();
  }

  /** Null if the times are not known. */
  @Nullable Judged table() {
    return table;
  }

  List<Judged> partitions() {
    return partitions;
  }

  /** The table first, and then the partition values, that have that verdict. */
  List<Judged> all(Verdict verdict) {
    return Stream.concat(Stream.ofNullable(table), partitions.stream())
        .filter(each -> each.verdict() == verdict)
        .toList();
  }

  /** The worst of the table and its partition values. Null if none is judged. */
  @Nullable Verdict verdict() {
    if (table == null) {
      return rule.hasLimit() ? Verdict.UNKNOWN : null;
    }
    return Stream.of(Verdict.STALE, Verdict.UNKNOWN, Verdict.FRESH)
        .filter(verdict -> !all(verdict).isEmpty())
        .findFirst()
        .orElse(null);
  }

  EventTimeRule rule() {
    return rule;
  }

  ManifestFacts facts() {
    return manifests.facts();
  }
}
