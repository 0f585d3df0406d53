package io.bergwatch.signal.freshness.rhythm;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNullElse;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * When a table got data: all that its rhythm is learned from, in about a kilobyte. It keeps the
 * latest silences between commits, and the longest ones of four weeks.
 *
 * @param first null before the first commit
 * @param steps seconds from {@code first} on, by turns a stretch of commits and a silence; a
 *     stretch comes first and last
 */
public record Arrivals(@Nullable Instant first, List<Long> steps) {
  public static final Arrivals NONE = new Arrivals(null, List.of());

  static final long HORIZON = Duration.ofDays(28).toSeconds();
  private static final int LATEST_KEPT = 64;
  private static final int LONGEST_KEPT = 96;

  /** A stretch takes in the commits of a minute, so that no burst flushes out all else. */
  private static final long RESOLUTION = 60;

  /** With these commits too. One that is not later than those before it is passed over. */
  public Arrivals with(List<Instant> commits) {
    if (commits.isEmpty()) {
      return this;
    }
    long start = requireNonNullElse(first, commits.get(0)).getEpochSecond();
    List<Silence> silences = silences();
    long last = first == null ? start : end();
    for (Instant commit : commits) {
      long time = commit.getEpochSecond();
      long stretchStart = silences.isEmpty() ? start : silences.get(silences.size() - 1).end();
      if (time > last && time - stretchStart >= RESOLUTION) {
        silences.add(new Silence(last, time));
        start = forget(silences, start);
      }
      last = Math.max(last, time);
    }
    return encode(start, silences, last);
  }

  /** Makes room, and returns the new start of what is known. */
  private static long forget(List<Silence> silences, long start) {
    long horizon = silences.get(silences.size() - 1).end() - HORIZON;
    long known = start;
    while (silences.size() > LATEST_KEPT && silences.get(0).end() < horizon) {
      known = silences.remove(0).end();
    }
    if (silences.size() > LATEST_KEPT + LONGEST_KEPT) {
      List<Silence> older = silences.subList(0, silences.size() - LATEST_KEPT);
      older.remove(Collections.min(older, comparingLong(Silence::length)));
    }
    return known;
  }

  private static Arrivals encode(long start, List<Silence> silences, long end) {
    List<Long> steps = new ArrayList<>(2 * silences.size() + 1);
    long time = start;
    for (Silence silence : silences) {
      steps.add(silence.start() - time);
      steps.add(silence.length());
      time = silence.end();
    }
    steps.add(end - time);
    return new Arrivals(Instant.ofEpochSecond(start), List.copyOf(steps));
  }

  Timeline timeline() {
    return new Timeline(start(), silences(), end());
  }

  private List<Silence> silences() {
    List<Silence> silences = new ArrayList<>(steps.size() / 2 + 1);
    long time = start();
    for (int i = 1; i < steps.size(); i += 2) {
      long from = time + steps.get(i - 1);
      time = from + steps.get(i);
      silences.add(new Silence(from, time));
    }
    return silences;
  }

  private long start() {
    return first == null ? 0 : first.getEpochSecond();
  }

  private long end() {
    return start() + steps.stream().mapToLong(Long::longValue).sum();
  }
}
