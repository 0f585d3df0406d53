package io.bergwatch.engine;

import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random days of overlapping snoozes, maintenance windows, renames and loads, against a model. */
class LifeCyclePropertyTest {
  private static final String RULE =
      """
      freshness: {max-age: {warning: 1h, critical: 3h}}
      dropped: {after: 0s}
      maintenance: [{cron: '0 9 * * *', duration: 2h}, {cron: '0 10 * * *', duration: 2h}, {cron: '0 17 * * *', duration: 1h}]
      """;
  private static final List<String> PATTERNS = List.of("**", "lake.**", "lake.sales.*");

  @ParameterizedTest
  @MethodSource("seeds")
  void stepsAreInOrderAndEachSnoozeHoldsForItsOwnTime(int seed) {
    Random random = new Random(seed);
    Timeline table = new Timeline("lake.sales.t0", RULE, "06:00").read();
    Map<String, Instant> patterns = new HashMap<>();
    Instant ownSnooze = Instant.EPOCH;
    Instant loadedAt = Timeline.time("06:00");
    Instant now = loadedAt;
    for (int turn = 1; turn <= 40; turn++) {
      int stepsBefore = table.transitions().size();
      Instant heldUntil = latest(patterns.values(), ownSnooze);
      now = now.plus(Duration.ofMinutes(5 + 10L * random.nextInt(6))).plusSeconds(1);
      table.at(text(now));
      assertThat(table.transitions().subList(stepsBefore, table.transitions().size()))
          .as("steps that time alone brought")
          .allMatch(step -> step.at().isAfter(heldUntil) && !inWindow(step.at()));

      Instant end =
          now.plus(Duration.ofMinutes(random.nextBoolean() ? 0 : 30L * (1 + random.nextInt(8))));
      switch (random.nextInt(8)) {
        case 0 -> {
          table.load();
          loadedAt = now;
          ownSnooze = Instant.EPOCH;
        }
        case 1 -> table.renameTo("lake.sales.t" + turn);
        case 2, 3 -> {
          String pattern = PATTERNS.get(random.nextInt(PATTERNS.size()));
          patterns.put(pattern, end);
          table.snoozePatternAndIncidents(pattern, text(end));
        }
        case 4, 5 -> {
          if (!table.open().isEmpty()) {
            ownSnooze = end;
            table.snooze(text(end)).read();
          }
        }
        default -> table.read();
      }

      Instant held = latest(patterns.values(), ownSnooze);
      boolean stale = now.isAfter(loadedAt.plus(Duration.ofHours(1)));
      assertThat(table.status().findings())
          .as("the truth, whatever is held")
          .hasSize(stale ? 1 : 0);
      if (held.isAfter(now)) {
        assertThat(table.open()).allMatch(incident -> held.equals(incident.snoozedUntil()));
      } else if (!inWindow(now)) {
        Severity due =
            now.isAfter(loadedAt.plus(Duration.ofHours(3))) ? Severity.CRITICAL : Severity.WARNING;
        assertThat(table.open())
            .hasSize(stale ? 1 : 0)
            .allMatch(incident -> incident.severity() == due && incident.snoozedUntil() == null);
      }
    }
    assertOneLifeEach(table.load().transitions());
  }

  /** No rename splits an incident: each opens once, counts up, and resolves once. */
  private static void assertOneLifeEach(List<Transition> steps) {
    Map<String, List<Transition>> lives =
        steps.stream()
            .filter(step -> step.incident().kind().equals(IncidentKind.STALE))
            .collect(groupingBy(step -> step.incident().id()));
    assertThat(lives.values())
        .allSatisfy(
            life -> {
              assertThat(life)
                  .map(step -> step.incident().sequence())
                  .isSorted()
                  .doesNotHaveDuplicates();
              assertThat(life.stream().map(step -> Text.code(step.step())).collect(joining(" ")))
                  .matches("opened( updated)* resolved");
              assertThat(life.get(life.size() - 1).incident().resolution())
                  .isEqualTo(Incident.Resolution.RECOVERED);
            });
  }

  private static boolean inWindow(Instant time) {
    return Set.of(9, 10, 11, 17).contains(time.atOffset(ZoneOffset.UTC).getHour());
  }

  private static Instant latest(Collection<Instant> patterns, Instant own) {
    return Stream.concat(patterns.stream(), Stream.of(own)).max(naturalOrder()).orElseThrow();
  }

  private static String text(Instant time) {
    return time.toString().replace("Z", "");
  }

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }
}
