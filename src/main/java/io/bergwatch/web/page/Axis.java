package io.bergwatch.web.page;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The time range of a timeline. Positions are percentages, so that it fits any width. */
public record Axis(Instant from, Instant to) {
  private static final int MAX_TICKS = 8;
  private static final List<Duration> STEPS =
      Stream.of(
              "PT10S", "PT15S", "PT30S", "PT1M", "PT2M", "PT5M", "PT10M", "PT15M", "PT30M", "PT1H",
              "PT2H", "PT3H", "PT6H", "PT12H", "P1D", "P2D", "P7D", "P14D", "P30D", "P91D", "P182D",
              "P365D")
          .map(Duration::parse)
          .toList();

  /** A minor tick is hidden on a narrow screen. */
  public record Tick(String x, String label, boolean minor) {}

  boolean covers(Instant time) {
    return !time.isBefore(from) && !time.isAfter(to);
  }

  /** From 0 to 1. A time outside the range is clamped. */
  double fraction(Instant time) {
    double fraction = (seconds(time) - seconds(from)) / (seconds(to) - seconds(from));
    return Math.max(0, Math.min(1, fraction));
  }

  /** A writer's timestamp can have any value, so a duration in milliseconds could overflow. */
  private static double seconds(Instant time) {
    return time.getEpochSecond() + time.getLong(ChronoField.MILLI_OF_SECOND) / 1e3;
  }

  String x(Instant time) {
    return percent(fraction(time));
  }

  static String percent(double fraction) {
    return String.format(Locale.ROOT, "%.2f%%", fraction * 100);
  }

  /** No tick is near either end, or near the "now" label. */
  List<Tick> ticks(Instant now) {
    Duration minStep = Duration.between(from, to).dividedBy(MAX_TICKS);
    long step =
        STEPS.stream()
            .filter(each -> each.compareTo(minStep) >= 0)
            .findFirst()
            .orElse(minStep)
            .toSeconds();
    List<Tick> ticks = new ArrayList<>();
    long first = Math.floorDiv(from.getEpochSecond(), step) + 1;
    for (long n = first; n * step < to.getEpochSecond(); n++) {
      Instant time = Instant.ofEpochSecond(n * step);
      double fromNow = Math.abs(fraction(time) - fraction(now));
      double fromEdge = Math.min(fraction(time), 1 - fraction(time));
      if (Math.min(fromNow, fromEdge) > 0.05) {
        boolean minor = n % (step < 60 ? 3 : 2) != 0 || fromNow < 0.2;
        ticks.add(new Tick(x(time), label(time, step), minor));
      }
    }
    return ticks;
  }

  private static String label(Instant time, long stepSeconds) {
    String pattern;
    if (stepSeconds >= Duration.ofDays(91).toSeconds()) {
      pattern = "MMM uuuu";
    } else if (time.truncatedTo(ChronoUnit.DAYS).equals(time)) {
      pattern = "d MMM";
    } else {
      pattern = stepSeconds < 60 ? "HH:mm:ss" : "HH:mm";
    }
    return time.atOffset(ZoneOffset.UTC)
        .format(DateTimeFormatter.ofPattern(pattern, Locale.ENGLISH));
  }
}
