package io.bergwatch.pipeline.lineage;

import static io.bergwatch.pipeline.lineage.CausesTest.rule;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random graphs, rules and failures. {@code -Dlakes=N} tries more of them. */
class RandomLakeTest {
  private static final int TABLES = 12;
  private static final int LONGEST_LIMIT_MINUTES = 12;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("lakes", 25));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void noStaleTableGoesUntoldInAnyOrderOfPolls(int seed) {
    assertThat(run(seed, 1)).isEqualTo(run(seed, 2));
  }

  /** Returns the root of each table that is stale in the end. */
  private static Map<TableName, TableName> run(int seed, int orderOfPolls) {
    Random random = new Random(seed);
    List<String> tables =
        IntStream.range(0, TABLES).mapToObj(number -> "t" + (char) ('a' + number)).toList();
    Map<String, List<String>> inputs = new HashMap<>();
    Set<TableName> paging = new HashSet<>();
    StringBuilder rules = new StringBuilder();
    for (int number = 0; number < TABLES; number++) {
      String table = tables.get(number);
      // Mostly from earlier tables, and now and then from any, which makes cycles.
      inputs.put(
          table,
          random
              .ints(
                  number == 0 ? 0 : random.nextInt(3),
                  0,
                  random.nextInt(6) == 0 ? TABLES : Math.max(1, number))
              .mapToObj(tables::get)
              .toList());
      String notify = List.of("[]", "chat", "pager", "[chat, pager]").get(random.nextInt(4));
      if (notify.contains("pager")) {
        paging.add(SimulatedLake.name(table));
      }
      rules
          .append(CausesTest.reads(table, inputs.get(table).toArray(String[]::new)))
          .append(
              rule(
                  table,
                  "notify: %s, freshness: %s"
                      .formatted(
                          notify,
                          random.nextInt(4) == 0
                              ? "off"
                              : "{max-age: "
                                  + (3 + random.nextInt(LONGEST_LIMIT_MINUTES - 2))
                                  + "m}")));
    }
    SimulatedLake lake =
        new SimulatedLake(rules.toString(), orderOfPolls).minutes(1, tables.toArray(String[]::new));
    Map<TableName, Instant> untoldSince = new HashMap<>();
    for (int phase = 0; phase < 4; phase++) {
      Set<String> broken = tables.stream().filter(table -> random.nextInt(5) == 0).collect(toSet());
      List<String> loading = new ArrayList<>();
      for (String table : tables) {
        boolean waitsForAll = random.nextBoolean();
        List<String> earlier =
            inputs.get(table).stream().filter(input -> input.compareTo(table) < 0).toList();
        if (!broken.contains(table)
            && (earlier.isEmpty()
                || (waitsForAll
                    ? loading.containsAll(earlier)
                    : earlier.stream().anyMatch(loading::contains)))) {
          loading.add(table);
        }
      }
      for (int minute = 0; minute < (phase == 3 ? 30 : 5 + random.nextInt(20)); minute++) {
        lake.minutes(1, loading.toArray(String[]::new));
        checkThatSomebodyIsTold(lake, paging, untoldSince);
      }
    }
    assertThat(untoldSince).isEmpty();
    return lake.model.openIncidents().stream()
        .collect(
            toMap(
                Incident::table,
                incident ->
                    incident.causedBy() == null ? incident.table() : incident.causedBy().table()));
  }

  /**
   * Only a table that is catching up after its root's recovery may have nobody told, and not for
   * longer than its limit.
   */
  private static void checkThatSomebodyIsTold(
      SimulatedLake lake, Set<TableName> paging, Map<TableName, Instant> untoldSince) {
    Map<String, Incident> open =
        lake.model.openIncidents().stream().collect(toMap(Incident::id, incident -> incident));
    for (TableStatus table : lake.model.tables()) {
      Incident own = table.incidents().ofKind(IncidentKind.STALE).orElse(null);
      assertThat(own != null)
          .as("%s has an incident", table.table())
          .isEqualTo(table.finding(IncidentKind.STALE).isPresent());
      Incident told = own == null || !own.waiting() ? own : open.get(own.causedBy().incident());
      if (own == null
          || (told != null
              && !told.waiting()
              && (!paging.contains(table.table()) || told.receivers().contains("pager")))) {
        untoldSince.remove(table.table());
      } else {
        assertThat(lake.transitions)
            .as("the incident that %s waits on was told", table.table())
            .anyMatch(
                step ->
                    step.incident().id().equals(own.causedBy().incident())
                        && !step.incident().waiting());
        Instant since = untoldSince.computeIfAbsent(table.table(), first -> lake.now());
        assertThat(Duration.between(since, lake.now()))
            .as("%s untold", table.table())
            .isLessThan(Duration.ofMinutes(2L * LONGEST_LIMIT_MINUTES + 3));
      }
    }
  }
}
