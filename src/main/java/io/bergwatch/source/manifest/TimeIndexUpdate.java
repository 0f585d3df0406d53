package io.bergwatch.source.manifest;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

import io.bergwatch.model.manifest.EventTimes;
import io.bergwatch.model.manifest.NewestTime;
import io.bergwatch.model.manifest.TimeIndex;
import io.bergwatch.model.manifest.TimeIndex.DataFile;
import io.bergwatch.model.manifest.TimeIndex.Deletes;
import io.bergwatch.model.manifest.TimeIndex.FileTimes;
import io.bergwatch.model.manifest.TimeIndex.Rank;
import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.ListedManifest;
import io.bergwatch.source.iceberg.PartitionField;
import io.bergwatch.source.manifest.TopFiles.Order;
import io.bergwatch.support.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Brings a {@link TimeIndex} to a branch's head. It reads the manifests that are new. It reads an
 * older one again only if the files that decided the answer are gone, and that manifest may hold
 * the next ones.
 */
final class TimeIndexUpdate {
  /** {@code times} is null if the time was up before all manifests were read. */
  record Result(TimeIndex index, @Nullable EventTimes times) {}

  static final int MAX_PARTITION_VALUES = 1_000;

  private final ResolvedColumn time;
  private final ManifestFiles source;
  private final SentinelLimits limits;
  private final long committedAt;
  private final Map<Long, ListedManifest> dataManifests = new LinkedHashMap<>();
  private final Map<Long, ListedManifest> deleteManifests = new LinkedHashMap<>();
  private final Map<Long, TimeIndex.Manifest> indexed = new LinkedHashMap<>();
  private final Map<FileGroup.Id, FileGroup> groups = new HashMap<>();
  private final Set<Long> readNow = new HashSet<>();

  /**
   * What is known of the deletes of the files in the index, by path. It outlasts a merge of
   * manifests.
   */
  private final Map<String, Deletes> deletes = new HashMap<>();

  private TimeIndexUpdate(ResolvedColumn time, Branch branch, ManifestFiles source) {
    Branch.Commit head = requireNonNull(branch.head());
    this.time = time;
    this.source = source;
    this.limits = new SentinelLimits(branch.ancestry());
    this.committedAt = head.millis();
    for (ListedManifest manifest : source.list(head)) {
      (manifest.holdsDeletes() ? deleteManifests : dataManifests)
          .put(ManifestFiles.idOf(manifest), manifest);
    }
  }

  static Result run(
      @Nullable TimeIndex earlier, ResolvedColumn time, Branch branch, ManifestFiles source) {
    TimeIndex empty = new TimeIndex(time.key(), 0, List.of(), List.of(), List.of());
    if (branch.head() == null) {
      return new Result(empty, new EventTimes(null, List.of(), null));
    }
    return new TimeIndexUpdate(time, branch, source)
        .from(earlier != null && earlier.key().equals(time.key()) ? earlier : empty);
  }

  private Result from(TimeIndex earlier) {
    keepWhatStillHolds(earlier);
    int maxGroups = groups.size() + MAX_PARTITION_VALUES + 1;
    for (var manifest : dataManifests.entrySet()) {
      if (!indexed.containsKey(manifest.getKey())) {
        if (source.shouldPause()) {
          // The next update checks every file against the deletes.
          groups.values().forEach(group -> group.replaceKnownFiles(file -> file.withDeletes(null)));
          return new Result(toIndex(), null);
        }
        read(manifest.getKey(), maxGroups);
      }
    }
    checkKeptFiles(earlier);
    checkNewFiles();
    for (Order order : Order.values()) {
      findNextFiles(order);
      checkNewFiles();
    }
    return new Result(toIndex(), toEventTimes());
  }

  private void keepWhatStillHolds(TimeIndex earlier) {
    for (TimeIndex.Manifest manifest : earlier.manifests()) {
      if (dataManifests.containsKey(manifest.id())
          && ManifestSummary.stillHolds(manifest, limits, committedAt < earlier.committedAt())) {
        indexed.put(manifest.id(), manifest);
      }
    }
    for (TimeIndex.Group stored : earlier.groups()) {
      FileGroup group = new FileGroup(stored, file -> indexed.containsKey(file.manifest()));
      groups.put(group.id, group);
      if (indexed.values().stream().noneMatch(group::mayBeIn)) {
        Stream.of(Order.values()).forEach(order -> group.files(order).seenAbove(null));
      }
    }
  }

  private void read(long id, int maxGroups) {
    ListedManifest manifest = requireNonNull(dataManifests.get(id));
    List<PartitionField> spec = source.specOf(manifest);
    Column per = time.per();
    PartitionField perField =
        spec.stream()
            .filter(field -> per != null && field.isIdentity() && field.sourceId() == per.id())
            .findAny()
            .orElse(null);
    ManifestSummary summary = new ManifestSummary(time.rule(), limits);
    Map<@Nullable Object, FileGroup> groupOfValue = new HashMap<>();
    source.forEachFile(
        manifest,
        new EntryReader.Metrics(time.column().id(), false),
        entry -> {
          FileRange range = FileRange.of(entry, time, spec, limits.of(entry.snapshotId));
          FileTimes times = summary.add(range, entry.snapshotId);
          if (times == null) {
            return;
          }
          Object value = perField == null ? null : entry.partitionValue(perField);
          FileGroup group = groupOfValue.get(value);
          if (group == null) {
            FileGroup.Id groupId =
                perField == null
                    ? FileGroup.Id.WITHOUT_VALUE
                    : new FileGroup.Id(
                        true, PartitionValues.display(value, requireNonNull(per).type()));
            group = groups.computeIfAbsent(groupId, FileGroup::new);
            groupOfValue.put(value, group);
          }
          if (groups.size() > maxGroups) {
            throw tooManyValues();
          }
          summary.add(group);
          if (group.hasDiscardedBetter(times.newestAtMost(), entry.sequenceNumber)) {
            return;
          }
          Supplier<DataFile> file =
              () ->
                  new DataFile(
                      entry.path(),
                      id,
                      entry.partitionHash(spec),
                      entry.sequenceNumber,
                      entry.rows,
                      range.timedRows(),
                      times,
                      null);
          group.offer(times.newestAtMost(), entry.sequenceNumber, entry.path().hashCode(), file);
        });
    indexed.put(id, summary.build(id));
    readNow.add(id);
  }

  /**
   * Files that were checked before need only the new delete manifests, unless a delete of theirs
   * may be gone.
   */
  private void checkKeptFiles(TimeIndex earlier) {
    Set<Long> checked = Set.copyOf(earlier.deleteManifests());
    boolean noneRemoved = deleteManifests.keySet().containsAll(checked);
    Map<String, Long> known = new HashMap<>();
    groups.values().stream()
        .flatMap(FileGroup::knownFiles)
        .forEach(file -> known.put(file.path(), file.sequenceNumber()));
    List<DataFile> files =
        earlier.groups().stream()
            .flatMap(
                group ->
                    Stream.concat(
                        group.newest().files().stream(), group.lastAdded().files().stream()))
            .filter(file -> Objects.equals(known.get(file.path()), file.sequenceNumber()))
            .filter(
                file ->
                    file.deletes() != null && (noneRemoved || file.deletes().equals(Deletes.NONE)))
            .toList();
    List<ListedManifest> added =
        deleteManifests.entrySet().stream()
            .filter(manifest -> !checked.contains(manifest.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    deletes.putAll(DeleteCheck.run(files, added, source));
  }

  private void checkNewFiles() {
    List<DataFile> files =
        groups.values().stream()
            .flatMap(FileGroup::knownFiles)
            .filter(file -> !deletes.containsKey(file.path()))
            .map(file -> file.withDeletes(null))
            .toList();
    deletes.putAll(DeleteCheck.run(files, List.copyOf(deleteManifests.values()), source));
    groups
        .values()
        .forEach(
            group -> group.replaceKnownFiles(file -> file.withDeletes(deletes.get(file.path()))));
  }

  /**
   * Reads older manifests, the most promising first, for as long as one of them could alter a
   * group's answer.
   */
  private void findNextFiles(Order order) {
    boolean hasDeletes = !deleteManifests.isEmpty();
    List<FileGroup> open = new ArrayList<>(groups.values());
    open.removeIf(group -> !group.needsMoreFiles(order, hasDeletes));
    if (open.isEmpty()) {
      return;
    }
    Function<TimeIndex.Manifest, Rank> bestPossible =
        manifest ->
            order.rank(
                requireNonNull(manifest.newest()),
                requireNonNull(dataManifests.get(manifest.id())).sequenceNumber(),
                Integer.MAX_VALUE);
    List<TimeIndex.Manifest> unread =
        indexed.values().stream()
            .filter(manifest -> manifest.newest() != null && !readNow.contains(manifest.id()))
            .sorted(comparing(bestPossible).reversed())
            .toList();
    for (TimeIndex.Manifest manifest : unread) {
      open.forEach(group -> group.files(order).seenAbove(bestPossible.apply(manifest)));
      open.removeIf(group -> !group.needsMoreFiles(order, hasDeletes));
      if (open.stream().anyMatch(group -> group.mayBeIn(manifest))) {
        read(manifest.id(), Integer.MAX_VALUE);
      }
    }
    open.forEach(group -> group.files(order).seenAbove(null));
  }

  private TimeIndex toIndex() {
    List<TimeIndex.Group> stored =
        groups.values().stream()
            .flatMap(group -> group.toStored(!deleteManifests.isEmpty()).stream())
            .toList();
    if (stored.stream().filter(TimeIndex.Group::hasValue).count() > MAX_PARTITION_VALUES) {
      throw tooManyValues();
    }
    return new TimeIndex(
        time.key(),
        committedAt,
        List.copyOf(indexed.values()),
        List.copyOf(deleteManifests.keySet()),
        stored);
  }

  private EventTimes toEventTimes() {
    Map<FileGroup.Id, NewestTime> newest = new HashMap<>();
    groups.forEach(
        (id, group) -> newest.computeIfAbsent(id, same -> group.newestTime(limits.current())));
    NewestTime ofTable = newest.values().stream().reduce(NewestTime::with).orElse(null);
    // Files of a spec without the field may hold rows of any value, and prove none.
    Optional<NewestTime> shared =
        Optional.ofNullable(newest.remove(FileGroup.Id.WITHOUT_VALUE))
            .map(NewestTime::withoutProof);
    List<EventTimes.Partition> partitions =
        newest.entrySet().stream()
            .map(
                own ->
                    new EventTimes.Partition(
                        own.getKey().value(),
                        shared.map(own.getValue()::with).orElse(own.getValue())))
            .sorted(comparing(EventTimes.Partition::value, Comparator.nullsLast(naturalOrder())))
            .toList();
    return new EventTimes(
        ofTable, partitions, TouchedPeriods.coverage(indexed.values(), time.rule(), limits));
  }

  private ReadException tooManyValues() {
    return Limits.exceeded(
        "The partition field `" + time.rule().per() + "`",
        Text.count(MAX_PARTITION_VALUES, "value"),
        "Set event-time.per to a field with fewer values, or to none.");
  }
}
