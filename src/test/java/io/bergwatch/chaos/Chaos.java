package io.bergwatch.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;

/** The fault run behind {@code dev/chaos}. Arguments: a folder, how many faults, and a seed. */
public final class Chaos {
  private static final Duration RECOVERY = Duration.ofMinutes(6);

  private Chaos() {}

  public static void main(String[] arguments) {
    try {
      run(Path.of(arguments[0]), Integer.parseInt(arguments[1]), Long.parseLong(arguments[2]));
      System.exit(0);
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private static void run(Path folder, int faults, long seed) throws Exception {
    Random random = new Random(seed);
    try (Stage stage = new Stage(folder, seed)) {
      Instant began = Instant.now();
      stage.awaitEveryReplicaKnowsEveryTable();
      stage.writer.evolve(true);
      List<Stage.Fault> schedule = schedule(faults, random);
      for (int number = 0; number < faults; number++) {
        say(began, "fault %d of %d: %s".formatted(number + 1, faults, schedule.get(number)));
        stage.suffer(schedule.get(number), random);
      }
      say(began, "waiting for all to settle");
      stage.writer.evolve(false);
      patiently().until(stage.writer::settled);
      patiently().until(() -> stage.renamesHeard() >= stage.churn.renames);
      patiently()
          .untilAsserted(
              () ->
                  assertThat(stage.exported())
                      .as("each table is exported by one replica, and is up")
                      .hasSameSizeAs(stage.writer.ledgers)
                      .doesNotHaveDuplicates()
                      .allMatch(sample -> sample.endsWith(" 1")));
      stage.writer.stop();
      say(began, audit(stage, began).summary());
    }
  }

  private static Audit audit(Stage stage, Instant began) {
    AtomicReference<Audit> last = new AtomicReference<>();
    patiently()
        .untilAsserted(
            () -> {
              last.set(new Audit(stage));
              last.get().assertNothingLostOrDoubled(began);
              last.get().assertAllDeliveredInOrder();
              last.get().assertEvidenceIsComplete();
            });
    last.get().assertEveryDueIncidentRaised();
    last.get().assertNothingFalselyRaised();
    return last.get();
  }

  /** Every kind in a shuffled order, again and again. */
  private static List<Stage.Fault> schedule(int faults, Random random) {
    List<Stage.Fault> schedule = new ArrayList<>();
    while (schedule.size() < faults) {
      List<Stage.Fault> kinds = new ArrayList<>(List.of(Stage.Fault.values()));
      Collections.shuffle(kinds, random);
      schedule.addAll(kinds);
    }
    return schedule;
  }

  private static org.awaitility.core.ConditionFactory patiently() {
    return await().atMost(RECOVERY).pollInterval(Duration.ofSeconds(1));
  }

  private static void say(Instant began, String what) {
    System.out.printf("%5d s  %s%n", Duration.between(began, Instant.now()).toSeconds(), what);
  }
}
