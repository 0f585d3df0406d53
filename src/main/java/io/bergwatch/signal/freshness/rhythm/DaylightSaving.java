package io.bergwatch.signal.freshness.rhythm;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Daylight saving can move a writer's schedule by an hour. */
final class DaylightSaving {
  /** One zone for each set of dates on which much of the world changes its clocks. */
  private static final List<ZoneId> REPRESENTATIVE_ZONES =
      Stream.of(
              "America/Chicago",
              "Europe/Berlin",
              "Australia/Sydney",
              "Pacific/Auckland",
              "America/Santiago")
          .map(ZoneId::of)
          .toList();

  /** Whether clocks change between two times in that zone, or anywhere when it is not known. */
  static boolean changesBetween(long from, long until, @Nullable ZoneId zone) {
    for (ZoneId candidate : zone == null ? REPRESENTATIVE_ZONES : List.of(zone)) {
      ZoneOffsetTransition next = candidate.getRules().nextTransition(Instant.ofEpochSecond(from));
      if (next != null && next.toEpochSecond() <= until) {
        return true;
      }
    }
    return false;
  }
}
