package io.bergwatch.source.iceberg;

import io.bergwatch.model.table.TableSchema;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a metadata file that are needed to read the manifests of one branch.
 *
 * @param specs the fields of each partition spec, by its id
 * @param ancestry the branch's head and its ancestors that have not expired, newest first
 */
public record Branch(
    TablePaths paths,
    Instant updatedAt,
    TableSchema schema,
    Map<Integer, List<PartitionField>> specs,
    int currentSpecId,
    List<Commit> ancestry) {

  /**
   * One snapshot.
   *
   * @param mayBeLoad false if its summary shows that it is no append or overwrite that added rows
   * @param manifestList as written; null if it has none, or is not among the newest snapshots
   * @param watermark as written; null in the same cases
   */
  public record Commit(
      long snapshotId,
      long millis,
      @Nullable String operation,
      boolean mayBeLoad,
      @Nullable String manifestList,
      @Nullable String watermark) {}

  public static Branch of(MetadataFile file, String name) {
    Map<Integer, List<PartitionField>> specs = new HashMap<>();
    file.layout()
        .specsById()
        .forEach((id, text) -> specs.put(id, PartitionField.parse(text, file.location())));
    Snapshots snapshots = file.snapshots();
    List<Commit> ancestry = new ArrayList<>();
    for (Snapshot snapshot : snapshots.ancestry(snapshots.head(name))) {
      Snapshots.Extras extras = snapshots.extras(snapshot);
      ancestry.add(
          new Commit(
              snapshot.id(),
              snapshot.millis(),
              snapshot.operation(),
              snapshot.mayBeLoad(),
              extras == null ? null : extras.manifestList(),
              extras == null ? null : extras.watermark()));
    }
    return new Branch(
        file.paths(),
        file.updatedAt(),
        file.layout().schema(),
        specs,
        Math.max(0, file.layout().ids().partitionSpec()),
        ancestry);
  }

  public @Nullable Commit head() {
    return ancestry.isEmpty() ? null : ancestry.get(0);
  }

  public List<PartitionField> currentSpec() {
    return specs.getOrDefault(currentSpecId, List.of());
  }

  /** The branch when one of its ancestors was its head, but with today's schema. */
  public Optional<Branch> asOf(long snapshotId) {
    return IntStream.range(0, ancestry.size())
        .filter(index -> ancestry.get(index).snapshotId() == snapshotId)
        .mapToObj(
            index ->
                new Branch(
                    paths,
                    updatedAt,
                    schema,
                    specs,
                    currentSpecId,
                    ancestry.subList(index, ancestry.size())))
        .findFirst();
  }
}
