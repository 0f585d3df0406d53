package io.bergwatch.source.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.TableFacts;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.iceberg.ExpireSnapshots;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Any sequence of commits never reads fresher than the truth, which is kept here as Iceberg's API
 * reveals it, before any expiry.
 */
class FreshnessPropertyTest {
  private static final Instant START = Instant.parse("2025-03-02T06:00:00Z");
  private static final String BRANCH = "audit";

  private static final List<Call> ON_MAIN =
      List.of(Call.APPEND, Call.COMMIT_NOTHING, Call.REWRITE, Call.SET_PROPERTY);

  enum Call {
    APPEND,
    COMMIT_NOTHING,
    REWRITE,
    APPEND_TO_BRANCH,
    PUBLISH_BRANCH,
    ROLL_BACK,
    EXPIRE,
    SET_PROPERTY
  }

  record Step(Call call, int choice, boolean polled) {}

  private LocalTable table;
  private Map<Long, Long> parents;
  private Set<Long> withData;
  private Map<Long, Instant> firstOnMain;

  @Provide
  Arbitrary<List<Step>> steps() {
    return Combinators.combine(
            Arbitraries.of(Call.class),
            Arbitraries.integers().between(0, 3),
            Arbitraries.of(true, false))
        .as(Step::new)
        .list()
        .ofMinSize(4)
        .ofMaxSize(16);
  }

  @Property(seed = "20260302", tries = 60)
  void neverReadsFresherThanTheTruth(@ForAll("steps") List<Step> steps) throws IOException {
    parents = new HashMap<>();
    withData = new HashSet<>();
    firstOnMain = new LinkedHashMap<>();
    try (TemporaryTable temporary = TemporaryTable.create()) {
      table = LocalTable.create(temporary.folder(), LocalTable.ORDERS, START);
      TableFacts cursor = temporary.read(null).orElseThrow().facts();
      List<Long> reported = new ArrayList<>();
      for (int i = 0; i < steps.size(); i++) {
        apply(steps.get(i), START.plus(Duration.ofMinutes(i + 1)));
        assertNotFresher(temporary.read(null).orElseThrow().facts());
        if (steps.get(i).polled() || i == steps.size() - 1) {
          Optional<Observation> read = temporary.read(cursor);
          cursor = read.map(Observation::facts).orElse(cursor);
          assertNotFresher(cursor);
          for (HistoryEntry entry : read.map(Observation::history).orElse(List.of())) {
            if (entry instanceof Change.Commit commit) {
              reported.add(Long.valueOf(commit.snapshotId()));
            }
          }
        }
      }
      assertThat(reported)
          .as("each commit, once")
          .doesNotHaveDuplicates()
          .isSubsetOf(firstOnMain.keySet());
      if (steps.stream().noneMatch(step -> step.call() == Call.EXPIRE)) {
        assertThat(reported).containsExactlyInAnyOrderElementsOf(firstOnMain.keySet());
        assertThat(cursor.iceberg().activity().lastData().time()).isEqualTo(truth().orElse(null));
      }
    }
  }

  /** Nessie has branches of its own and no expiry, so only commits to main are made here. */
  @Property(seed = "20260302", tries = 40)
  void onNessieIsExactWhileNoCommitIsMissedAndNeverFresher(@ForAll("steps") List<Step> steps)
      throws IOException {
    parents = new HashMap<>();
    withData = new HashSet<>();
    firstOnMain = new LinkedHashMap<>();
    try (TemporaryTable temporary = TemporaryTable.create()) {
      table = LocalTable.create(temporary.folder(), LocalTable.ORDERS, START);
      TableFacts everyCommit =
          temporary.read(CatalogShape.NESSIE, table, null).orElseThrow().facts();
      TableFacts someCommits = everyCommit;
      for (int i = 0; i < steps.size(); i++) {
        Call call = ON_MAIN.get(steps.get(i).choice());
        apply(new Step(call, 0, true), START.plus(Duration.ofMinutes(i + 1)));
        everyCommit =
            temporary
                .read(CatalogShape.NESSIE, table, everyCommit)
                .map(Observation::facts)
                .orElse(everyCommit);
        LastChange read = everyCommit.iceberg().activity().lastData();
        assertThat(read.bound()).isNotEqualTo(LastChange.Bound.AT_MOST);
        assertThat(read.time()).isEqualTo(truth().orElse(null));
        if (steps.get(i).polled()) {
          someCommits =
              temporary
                  .read(CatalogShape.NESSIE, table, someCommits)
                  .map(Observation::facts)
                  .orElse(someCommits);
          assertNotFresher(someCommits);
        }
      }
    }
  }

  private void assertNotFresher(TableFacts facts) {
    LastChange read = facts.iceberg().activity().lastData();
    switch (read.bound()) {
      case EXACT -> assertThat(read.at()).isBeforeOrEqualTo(truth().orElseThrow());
      case AT_MOST -> truth().ifPresent(truth -> assertThat(read.at()).isAfterOrEqualTo(truth));
      case NONE -> assertThat(truth()).isEmpty();
    }
  }

  private List<Long> ancestryOfMain() {
    Snapshot head = table.iceberg().currentSnapshot();
    return Stream.iterate(head == null ? null : head.snapshotId(), Objects::nonNull, parents::get)
        .toList();
  }

  private Optional<Instant> truth() {
    return ancestryOfMain().stream().filter(withData::contains).findFirst().map(firstOnMain::get);
  }

  private void apply(Step step, Instant now) {
    Table iceberg = table.at(now).iceberg();
    Snapshot head = iceberg.currentSnapshot();
    Snapshot branch = iceberg.snapshot(BRANCH);
    switch (step.call()) {
      case APPEND -> withData.add(table.append(1).iceberg().currentSnapshot().snapshotId());
      case COMMIT_NOTHING -> table.commitNothing();
      case REWRITE -> {
        if (truth().isPresent()) {
          table.compact();
        }
      }
      case APPEND_TO_BRANCH -> {
        iceberg.newAppend().appendFile(table.dataFile(1)).toBranch(BRANCH).commit();
        withData.add(iceberg.snapshot(BRANCH).snapshotId());
      }
      case PUBLISH_BRANCH -> {
        if (branch != null
            && (head == null
                || SnapshotUtil.isAncestorOf(iceberg, branch.snapshotId(), head.snapshotId()))) {
          iceberg.manageSnapshots().fastForwardBranch("main", BRANCH).removeBranch(BRANCH).commit();
        }
      }
      case ROLL_BACK -> {
        List<Long> ancestors = SnapshotUtil.currentAncestorIds(iceberg);
        if (ancestors.size() > 1 && branch == null) {
          iceberg
              .manageSnapshots()
              .rollbackTo(ancestors.get(Math.min(step.choice() + 1, ancestors.size() - 1)))
              .commit();
        }
      }
      case EXPIRE ->
          iceberg
              .expireSnapshots()
              .expireOlderThan(Long.MAX_VALUE)
              .retainLast(step.choice() + 1)
              .cleanupLevel(ExpireSnapshots.CleanupLevel.NONE)
              .commit();
      case SET_PROPERTY -> table.setProperties(Map.of("at", now.toString()));
    }
    iceberg
        .snapshots()
        .forEach(snapshot -> parents.put(snapshot.snapshotId(), snapshot.parentId()));
    ancestryOfMain().forEach(id -> firstOnMain.putIfAbsent(id, now));
  }
}
