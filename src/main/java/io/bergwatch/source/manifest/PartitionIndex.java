package io.bergwatch.source.manifest;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.manifest.CalendarPeriod;
import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.ListedManifest;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.iceberg.PartitionField;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.text.Text;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which partitions of one table have rows. Each manifest is read at most once, and only until the
 * partition is found. Delete files are not looked at.
 */
public final class PartitionIndex {
  private static final int MAX_PARTITIONS = 100_000;

  /** By manifest, each partition as its values by the names of their fields. */
  private final Map<Long, Set<Map<String, String>>> partitions = new HashMap<>();

  private String metadataLocation = "";
  private @Nullable Branch branch;
  private List<ListedManifest> manifests = List.of();

  /**
   * Whether a file with rows has all these values. Throws a {@link ReadException} if the files
   * cannot be read, and an {@link IllegalArgumentException} if a field or a value can never match.
   */
  public synchronized boolean has(
      Map<String, String> wanted, IcebergFacts table, String branchName, Storage storage) {
    if (branch == null || !table.metadataLocation().equals(metadataLocation)) {
      Branch latest = Branch.of(MetadataFile.read(storage, table.metadataLocation()), branchName);
      Branch.Commit head = latest.head();
      manifests =
          head == null
              ? List.of()
              : new ManifestFiles(storage, latest, () -> false)
                  .list(head).stream()
                      .filter(manifest -> !manifest.holdsDeletes())
                      .sorted(comparingLong(ListedManifest::sequenceNumber).reversed())
                      .toList();
      partitions.keySet().retainAll(manifests.stream().map(ManifestFiles::idOf).collect(toSet()));
      branch = latest;
      metadataLocation = table.metadataLocation();
    }
    Branch current = branch;
    Map<String, String> values = new HashMap<>();
    wanted.forEach(
        (name, value) -> {
          PartitionField field = fieldNamed(name, current);
          values.put(keyOf(field), normalized(value, field, typeOf(field, current)));
        });
    ManifestFiles files = new ManifestFiles(storage, current, () -> false);
    return manifests.stream()
        .flatMap(manifest -> partitionsIn(manifest, files, current).stream())
        .anyMatch(partition -> partition.entrySet().containsAll(values.entrySet()));
  }

  private Set<Map<String, String>> partitionsIn(
      ListedManifest manifest, ManifestFiles files, Branch current) {
    Set<Map<String, String>> known = partitions.get(ManifestFiles.idOf(manifest));
    if (known != null) {
      return known;
    }
    Map<PartitionField, String> types =
        files.specOf(manifest).stream()
            .collect(toMap(field -> field, field -> typeOf(field, current)));
    Set<Map<String, String>> found = new HashSet<>();
    files.forEachFile(
        manifest,
        new EntryReader.Metrics(-1, false),
        file -> {
          if (file.rows > 0) {
            found.add(
                types.keySet().stream()
                    .collect(
                        Collectors.toUnmodifiableMap(
                            PartitionIndex::keyOf,
                            field ->
                                display(
                                    file.partitionValue(field),
                                    field,
                                    types.getOrDefault(field, "")),
                            (one, same) -> one)));
          }
        });
    if (partitions.values().stream().mapToInt(Set::size).sum() + found.size() > MAX_PARTITIONS) {
      throw Limits.exceeded(
          "The table", Text.count(MAX_PARTITIONS, "partition"), "Wait for an event time instead.");
    }
    partitions.put(ManifestFiles.idOf(manifest), found);
    return found;
  }

  /** A field goes by its own name or, if it is its column's only one, by the column's. */
  private static PartitionField fieldNamed(String name, Branch branch) {
    Map<Integer, String> paths = branch.schema().paths();
    List<PartitionField> spec = branch.currentSpec();
    List<PartitionField> ofColumn =
        spec.stream()
            .filter(
                field ->
                    name.equalsIgnoreCase(paths.get(field.sourceId()))
                        && !field.transform().startsWith("bucket"))
            .toList();
    return spec.stream()
        .filter(field -> field.name().equalsIgnoreCase(name))
        .findAny()
        .or(() -> ofColumn.stream().filter(only -> ofColumn.size() == 1).findAny())
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "`%s` is no partition field of the table. %s"
                        .formatted(
                            name,
                            spec.isEmpty()
                                ? "It has none."
                                : "Its fields are "
                                    + spec.stream().map(PartitionField::name).collect(joining(", "))
                                    + ".")));
  }

  /** The same in every spec, whatever the field is called there. */
  private static String keyOf(PartitionField field) {
    return (field.sourceId() + " " + field.transform()).intern();
  }

  private static String typeOf(PartitionField field, Branch branch) {
    return branch.schema().columns().stream()
        .filter(column -> column.id() == field.sourceId())
        .map(Column::type)
        .findAny()
        .orElse("");
  }

  private static String display(@Nullable Object value, PartitionField field, String type) {
    if (value instanceof Integer number && !field.isIdentity()) {
      return switch (field.transform()) {
        case "hour" -> CalendarPeriod.HOUR.label(number, ZoneOffset.UTC);
        case "day" -> CalendarPeriod.DAY.label(number, ZoneOffset.UTC);
        case "month" -> CalendarPeriod.MONTH.label(number, ZoneOffset.UTC);
        case "year" -> Integer.toString(LocalDate.EPOCH.getYear() + number);
        default -> number.toString();
      };
    }
    return String.valueOf(PartitionValues.display(value, type));
  }

  /** A time that is typed in another form would be waited for in vain. */
  private static String normalized(String value, PartitionField field, String type) {
    String example =
        switch (field.isIdentity() ? type : field.transform()) {
          case "hour" -> "2026-03-02T06";
          case "day", "date" -> "2026-03-02";
          case "month" -> "2026-03";
          case "year" -> "2026";
          default -> "";
        };
    if (example.isEmpty() || value.equals("null")) {
      return requireNonNull(TableSchema.shorten(value));
    }
    // Iceberg's folders have a dash before the hour.
    String time = value.replaceFirst("^(.{10})[- ](\\d\\d)$", "$1T$2");
    if (!time.matches(example.replaceAll("\\d", "\\\\d"))) {
      throw new IllegalArgumentException(
          "'%s' is no value of `%s`. Write it as %s.".formatted(value, field.name(), example));
    }
    return time;
  }
}
