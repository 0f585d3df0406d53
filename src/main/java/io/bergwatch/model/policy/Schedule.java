package io.bergwatch.model.policy;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * Times on a local calendar, from a five-field cron expression.
 *
 * @param skip local dates on which the schedule does not fire, in order
 */
public record Schedule(String cron, ZoneId zone, List<LocalDate> skip) {
  /** Longer than any jump of the clocks. */
  private static final Duration LOOK_BACK = Duration.ofHours(3);

  /**
   * Spells an expression in the one way that it is stored.
   *
   * @throws IllegalArgumentException with the remedy, when it is malformed or never fires
   */
  public static String normalize(String cron) {
    return Cron.parse(cron).text();
  }

  /**
   * The first time strictly after the given one. A local time that daylight saving leaves out fires
   * as much later as the clocks jumped; one that it repeats fires once, the first time.
   */
  public Optional<Instant> nextAfter(Instant time) {
    Cron times = Cron.parse(cron);
    // Just after the clocks went forward, a time that they left out may still be to come.
    LocalDateTime now = LocalDateTime.ofInstant(time, zone);
    LocalDateTime unshifted = LocalDateTime.ofInstant(time.minus(LOOK_BACK), zone).plus(LOOK_BACK);
    return times
        .after(unshifted.isBefore(now) ? unshifted : now)
        .filter(local -> !skip.contains(local.toLocalDate()))
        .map(local -> local.atZone(zone).toInstant())
        .filter(time::isBefore)
        .findFirst();
  }

  /** The least time on the wall clock from one firing to the next: a day, for weekdays at seven. */
  public Duration shortestGap() {
    return Cron.parse(cron).shortestGap();
  }
}
