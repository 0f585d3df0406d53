package io.bergwatch.source.manifest;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.manifest.Load;
import io.bergwatch.model.manifest.ManifestCursor;
import io.bergwatch.model.manifest.ManifestCursor.Stage;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.manifest.TimeIndex;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.storage.Storage;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a query asks for from a branch's manifests. A failure becomes a problem in the result.
 */
public final class ManifestScanner {
  /** The nulls of this many columns are counted: the first in the schema. */
  private static final int MAX_COLUMNS = 2_000;

  private final Branch branch;
  private final ManifestQuery query;
  private final ManifestFiles source;
  private final Map<Integer, String> columns = new LinkedHashMap<>();
  private @Nullable TimeIndex index;
  private @Nullable EventTimes times;
  private @Nullable Problem timesProblem;
  private @Nullable Problem loadsProblem;
  private String loadsKey = "";
  private List<Load> loads = List.of();
  private boolean paused;
  private boolean failed;

  private ManifestScanner(Branch branch, ManifestQuery query, ManifestFiles source) {
    this.branch = branch;
    this.query = query;
    this.source = source;
  }

  /**
   * Reads from an earlier scan on, if there is one.
   *
   * @param timeIsUp asked between manifests. Once it is, the result is a scan to go on from.
   */
  public static ManifestScan scan(
      ManifestRequest request,
      @Nullable ManifestScan earlier,
      Storage storage,
      BooleanSupplier timeIsUp) {
    Branch branch = request.branch();
    ManifestQuery query = request.query();
    if (branch == null) {
      return withoutMetadata(request.tag(), request.seenAt(), query);
    }
    ManifestScanner scanner =
        new ManifestScanner(branch, query, new ManifestFiles(storage, branch, timeIsUp));
    ResolvedColumn time = scanner.resolveTimeColumn();
    if (time != null) {
      scanner.readTimes(time, earlier);
    }
    if (query.needsLoads()) {
      scanner.readLoads(query.loadTimes() ? time : null, earlier);
    }
    return scanner.result(request.tag(), request.seenAt(), earlier);
  }

  private static ManifestScan withoutMetadata(String tag, Instant seenAt, ManifestQuery query) {
    Problem problem =
        new Problem(
            Reason.UNSUPPORTED,
            "The table has no Iceberg manifests yet. Turn UniForm on and write to the table, or turn the rule off for it.");
    return new ManifestScan(
        new ManifestCursor(query, tag, Stage.DONE, 0),
        new ManifestFacts(null, seenAt, seenAt, null, null, null, problem, Map.of(), problem),
        null,
        "",
        List.of());
  }

  private @Nullable ResolvedColumn resolveTimeColumn() {
    try {
      return query.time() == null ? null : ResolvedColumn.of(query.time(), branch);
    } catch (ReadException e) {
      timesProblem = e.problem();
      return null;
    }
  }

  private void readTimes(ResolvedColumn time, @Nullable ManifestScan earlier) {
    index = earlier == null ? null : earlier.timeIndex();
    timesProblem = earlier == null ? null : limitStillExceeded(earlier);
    if (timesProblem != null) {
      return;
    }
    timesProblem =
        attempt(
            () -> {
              TimeIndexUpdate.Result result = TimeIndexUpdate.run(index, time, branch, source);
              index = result.index();
              times = result.times();
              paused = times == null;
            });
  }

  /** Appends cannot bring a table back within a limit, so they cause no further attempt. */
  private @Nullable Problem limitStillExceeded(ManifestScan earlier) {
    ManifestFacts facts = earlier.facts();
    if (facts == null
        || facts.timesProblem() == null
        || facts.timesProblem().code() != Reason.TOO_LARGE
        || !earlier.cursor().query().equals(query)) {
      return null;
    }
    for (Branch.Commit commit : branch.ancestry()) {
      if (Long.toString(commit.snapshotId()).equals(facts.snapshotId())) {
        return facts.timesProblem();
      }
      if (!"append".equals(commit.operation())) {
        break;
      }
    }
    return null;
  }

  private void readLoads(@Nullable ResolvedColumn time, @Nullable ManifestScan earlier) {
    if (query.nullCounts()) {
      new Columns(branch.schema())
          .paths().entrySet().stream()
              .limit(MAX_COLUMNS)
              .forEach(column -> columns.put(column.getKey(), column.getValue()));
    }
    loadsKey = (query.nullCounts() ? "nulls " : "") + (time == null ? "" : time.key());
    loads = earlier != null && earlier.loadsKey().equals(loadsKey) ? earlier.loads() : List.of();
    source.beginPart();
    loadsProblem =
        attempt(
            () -> {
              loads = new LoadReader(branch, source, columns.keySet(), time).read(loads);
              paused |= loads.stream().anyMatch(load -> load.manifestsLeft() > 0);
            });
  }

  private @Nullable Problem attempt(Runnable read) {
    try {
      read.run();
      return null;
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      Problem problem = Problem.of(e);
      failed |= problem.code() != Reason.TOO_LARGE && problem.code() != Reason.UNSUPPORTED;
      return problem;
    }
  }

  private ManifestScan result(String tag, Instant seenAt, @Nullable ManifestScan earlier) {
    if (paused) {
      boolean sameQuery = earlier != null && earlier.cursor().query().equals(query);
      ManifestCursor cursor =
          new ManifestCursor(
              query, tag, Stage.READING, earlier == null ? 1 : earlier.cursor().progress() + 1);
      return new ManifestScan(
          cursor, sameQuery ? requireNonNull(earlier).facts() : null, index, loadsKey, loads);
    }
    Branch.Commit head = branch.head();
    ManifestFacts facts =
        new ManifestFacts(
            head == null ? null : Long.toString(head.snapshotId()),
            head == null ? branch.updatedAt() : Instant.ofEpochMilli(head.millis()),
            seenAt,
            deletingSince(),
            Watermarks.of(branch, earlier == null ? null : earlier.facts()),
            times,
            timesProblem,
            columns,
            loadsProblem);
    return new ManifestScan(
        new ManifestCursor(query, tag, failed ? Stage.FAILED : Stage.DONE, 0),
        facts,
        index,
        loadsKey,
        loads);
  }

  private @Nullable Instant deletingSince() {
    return branch.ancestry().stream()
        .takeWhile(commit -> !commit.mayBeLoad())
        .filter(
            commit -> "delete".equals(commit.operation()) || "overwrite".equals(commit.operation()))
        .reduce((newer, older) -> older)
        .map(commit -> Instant.ofEpochMilli(commit.millis()))
        .orElse(null);
  }
}
