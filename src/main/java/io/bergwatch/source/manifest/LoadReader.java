package io.bergwatch.source.manifest;

import static java.util.stream.Collectors.toMap;

import io.bergwatch.model.manifest.Load;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.manifest.TimeIndex;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.ListedManifest;
import io.bergwatch.source.iceberg.PartitionField;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the recent loads from their own snapshots' manifests, since compaction mixes their rows
 * with others.
 */
final class LoadReader {
  private static final Set<Reason> LOST =
      Set.of(Reason.NOT_FOUND, Reason.CORRUPT, Reason.UNSUPPORTED);

  private final Branch branch;
  private final ManifestFiles source;
  private final Set<Integer> counted;
  private final @Nullable ResolvedColumn time;

  /**
   * Counts the nulls of those fields, and finds each load's newest time if there is a time column.
   */
  LoadReader(
      Branch branch, ManifestFiles source, Set<Integer> counted, @Nullable ResolvedColumn time) {
    this.branch = branch;
    this.source = source;
    this.counted = counted;
    this.time = time;
  }

  /** Oldest first. If the time is up, some have manifests left. */
  List<Load> read(List<Load> earlier) {
    Map<String, Load> known = earlier.stream().collect(toMap(Load::snapshotId, load -> load));
    List<Load> loads = new ArrayList<>();
    for (Branch.Commit commit :
        branch.ancestry().stream().filter(Branch.Commit::mayBeLoad).limit(Load.RECENT).toList()) {
      Load load =
          known.getOrDefault(Long.toString(commit.snapshotId()), empty(commit, Integer.MAX_VALUE));
      try {
        loads.add(
            0, load.manifestsLeft() == 0 || source.shouldPause() ? load : resume(load, commit));
      } catch (ReadException e) {
        // Only the newest load is needed. The files of an older one may have been cleaned up.
        if (!LOST.contains(e.problem().code())
            || loads.stream().allMatch(newer -> newer.rows() == 0)) {
          throw e;
        }
        loads.add(0, empty(commit, 0));
      }
    }
    return List.copyOf(loads);
  }

  private static Load empty(Branch.Commit commit, int manifestsLeft) {
    return new Load(
        Long.toString(commit.snapshotId()),
        Instant.ofEpochMilli(commit.millis()),
        0,
        Map.of(),
        null,
        manifestsLeft);
  }

  private Load resume(Load load, Branch.Commit commit) {
    List<ListedManifest> own =
        source.list(commit).stream()
            .filter(
                manifest ->
                    manifest.snapshotId() == commit.snapshotId()
                        && manifest.addsFiles()
                        && !manifest.holdsDeletes())
            .toList();
    Totals totals = new Totals(load);
    long limit = new SentinelLimits(List.of(commit)).current();
    int left = Math.min(load.manifestsLeft(), own.size());
    for (; left > 0 && !source.shouldPause(); left--) {
      ListedManifest manifest = own.get(left - 1);
      List<PartitionField> spec = source.specOf(manifest);
      source.forEachFile(
          manifest,
          new EntryReader.Metrics(time == null ? -1 : time.column().id(), !counted.isEmpty()),
          file -> {
            if (file.wasAddedBy(commit.snapshotId()) && file.rows > 0) {
              totals.add(file, time == null ? null : FileRange.of(file, time, spec, limit).times());
            }
          });
    }
    return new Load(
        load.snapshotId(),
        load.at(),
        totals.rows,
        totals.rows == 0 ? Map.of() : totals.nulls,
        totals.newest,
        left);
  }

  private final class Totals {
    private final Map<Integer, Long> nulls = new TreeMap<>();
    private long rows;
    private @Nullable Instant newest;

    Totals(Load sofar) {
      rows = sofar.rows();
      newest = sofar.newestTime();
      nulls.putAll(sofar.nulls());
      if (rows == 0) {
        counted.forEach(fieldId -> nulls.put(fieldId, 0L));
      }
    }

    void add(ManifestEntry file, TimeIndex.@Nullable FileTimes times) {
      rows += file.rows;
      for (var columns = nulls.entrySet().iterator(); columns.hasNext(); ) {
        Map.Entry<Integer, Long> column = columns.next();
        Long count = file.nulls(column.getKey());
        if (count == null) {
          columns.remove();
        } else {
          column.setValue(column.getValue() + count);
        }
      }
      if (times != null
          && times.bound() != NewestTime.Bound.UNKNOWN
          && (newest == null || times.newestAtMost() > newest.toEpochMilli())) {
        newest = Instant.ofEpochMilli(times.newestAtMost());
      }
    }
  }
}
