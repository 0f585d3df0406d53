package io.bergwatch.engine;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.lineage.Run;
import io.bergwatch.model.status.RecentRuns;
import io.bergwatch.model.status.StoredState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Merges the events of each run, and passes what is new to the datasets that the run writes. */
final class RunMerger {
  private static final int RUNS_PER_KEY = 8;

  /** A streaming job runs for months, and its edges must not lapse meanwhile. */
  private static final Duration REPORT_INTERVAL = Duration.ofDays(1);

  /** Empty if the event says nothing new, or would take its run past the limits. */
  static Optional<Outcome> apply(RecentRuns recent, Event.RunReported event) {
    RecentRuns.Seen before =
        recent.runs().stream()
            .filter(seen -> seen.run().id().equals(event.run().id()))
            .findAny()
            .orElse(null);
    Run run = event.run().with(before == null ? event.run() : before.run());
    if (!run.isWithinLimits() || (before != null && !isNews(run, before, event.at()))) {
      return Optional.empty();
    }
    List<RecentRuns.Seen> runs = new ArrayList<>(recent.runs());
    runs.remove(before);
    if (runs.size() >= RUNS_PER_KEY) {
      runs.remove(
          runs.stream()
              .filter(seen -> seen.run().state() != Run.State.RUNNING)
              .findFirst()
              .orElse(runs.get(0)));
    }
    runs.add(new RecentRuns.Seen(run, event.at()));
    List<Event> written =
        run.outputs().stream()
            .map(run::writing)
            .filter(part -> !part.inputs().isEmpty() || part.state() == Run.State.FAILED)
            .<Event>map(part -> new Event.DatasetWritten(part, event.at()))
            .toList();
    return Optional.of(
        new Outcome(new StoredState(new RecentRuns(runs), null), List.of(), List.of(), written));
  }

  private static boolean isNews(Run run, RecentRuns.Seen before, Instant now) {
    Run known = before.run();
    return run.state() != known.state()
        || !Objects.equals(run.error(), known.error())
        || !run.inputs().equals(known.inputs())
        || !run.outputs().equals(known.outputs())
        || now.isAfter(before.reportedAt().plus(REPORT_INTERVAL));
  }
}
