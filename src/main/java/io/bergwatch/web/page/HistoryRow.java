package io.bergwatch.web.page;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.query.UniformReport;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.uniform.UniformState;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a table's history, as the page shows it.
 *
 * @param reference the snapshot id, the Delta version or the field id
 * @param added a row count, like {@code deleted}; null if the writer did not record it
 */
public record HistoryRow(
    Instant at,
    Category category,
    String text,
    String reference,
    @Nullable Long added,
    @Nullable Long deleted,
    @Nullable String engine,
    @Nullable SchemaChange field) {

  /** A row of the timeline. Its shape is a mark of {@code sprites.html}. */
  public enum Category {
    DATA("Data", "bar", "info"),
    MAINTENANCE("Maintenance", "diamond", "plain"),
    EMPTY("Empty", "circle", "plain hollow"),
    ROLLED_BACK("Rolled back", "cross", "warn"),
    UNCONVERTED("Not converted", "square", "warn hollow"),
    CONVERSION("Conversion", "square", "plain"),
    SCHEMA("Schema", "triangle", "plain"),
    OTHER("Other", "cross", "plain");

    @SuppressWarnings("ImmutableEnumChecker") // A record of strings.
    private final StateBadge badge;

    Category(String label, String shape, String tone) {
      badge = new StateBadge(label, tone, shape);
    }

    public StateBadge badge() {
      return badge;
    }
  }

  /**
   * A converter may write a full append for any Delta commit. So if there is a Delta log, only the
   * log says which commits changed rows.
   */
  static List<HistoryRow> ofCommits(
      List<Change> commits, List<Change> otherChanges, @Nullable UniformReport uniform) {
    Set<Change> rolledBack = rolledBack(commits, otherChanges);
    boolean hasLog = commits.stream().anyMatch(Change.DeltaCommit.class::isInstance);
    long converted = lastConvertedVersion(uniform);
    Instant lastConversion =
        requireNonNullElse(uniform == null ? null : uniform.lastConversion(), Instant.MAX);
    return commits.stream()
        .map(
            change ->
                change instanceof Change.DeltaCommit delta
                    ? of(delta, converted)
                    : of(
                        (Change.Commit) change,
                        hasLog && !change.at().isAfter(lastConversion),
                        rolledBack.contains(change)))
        .sorted(comparing(HistoryRow::at))
        .toList();
  }

  /** A snapshot that is restored later enters the list again, as another commit. */
  private static Set<Change> rolledBack(List<Change> commits, List<Change> otherChanges) {
    Set<Change> undone = new HashSet<>();
    for (Change change : otherChanges) {
      // With no target the table was replaced, and its earlier loads were real.
      if (change instanceof Change.Rollback rollback && rollback.toSnapshotId() != null) {
        String next = rollback.fromSnapshotId();
        for (int i = commits.size() - 1; i >= 0 && !rollback.toSnapshotId().equals(next); i--) {
          if (commits.get(i) instanceof Change.Commit commit
              && commit.snapshotId().equals(next)
              && !commit.at().isAfter(rollback.at())) {
            undone.add(commit);
            next = commit.parentId();
          }
        }
      }
    }
    return undone;
  }

  /** Stands in for the last data commit, when later commits have pushed it out of the list. */
  static HistoryRow ofLastData(Instant at) {
    return new HistoryRow(at, Category.DATA, "the last data change", "", null, null, null, null);
  }

  /** For a change of schema, layout or lineage. */
  static HistoryRow of(Change change) {
    if (change instanceof Change.FieldChange field) {
      return of(field.at(), field.field());
    }
    return new HistoryRow(
        change.at(), Category.OTHER, describe(change), "", null, null, null, null);
  }

  static HistoryRow of(Instant at, SchemaChange field) {
    String id = field.fieldId() == null ? "" : "id " + field.fieldId();
    return new HistoryRow(
        at, Category.SCHEMA, DriftMessages.describe(field), id, null, null, null, field);
  }

  private static HistoryRow of(Change.Commit commit, boolean conversion, boolean rolledBack) {
    Category ownKind = rolledBack ? Category.ROLLED_BACK : category(commit.effect());
    return new HistoryRow(
        commit.at(),
        conversion ? Category.CONVERSION : ownKind,
        requireNonNullElse(commit.operation(), "commit"),
        commit.snapshotId(),
        commit.addedRecords(),
        commit.deletedRecords(),
        commit.engine(),
        null);
  }

  private static HistoryRow of(Change.DeltaCommit commit, long converted) {
    Category category =
        commit.version() > converted ? Category.UNCONVERTED : category(commit.effect());
    String operation = requireNonNullElse(commit.operation(), "commit");
    String version = "Delta " + commit.version();
    return new HistoryRow(
        commit.at(), category, operation, version, null, null, commit.engine(), null);
  }

  /** Without UniForm, no version is waiting for conversion. */
  private static long lastConvertedVersion(@Nullable UniformReport uniform) {
    if (uniform == null) {
      return Long.MAX_VALUE;
    }
    long ifNone = uniform.state() == UniformState.OFF ? Long.MAX_VALUE : -1;
    return requireNonNullElse(uniform.convertedDeltaVersion(), ifNone);
  }

  boolean isCommit() {
    return category != Category.SCHEMA && category != Category.OTHER;
  }

  public boolean breaking() {
    return field != null && field.breaking();
  }

  /** As in a diff. */
  public String sign() {
    if (field == null) {
      return "•";
    }
    return switch (field.kind()) {
      case ADDED -> "+";
      case DROPPED -> "−";
      default -> "~";
    };
  }

  private static Category category(Change.Effect effect) {
    return switch (effect) {
      case DATA -> Category.DATA;
      case MAINTENANCE -> Category.MAINTENANCE;
      case EMPTY -> Category.EMPTY;
    };
  }

  private static String describe(Change change) {
    if (change instanceof Change.Rollback rollback) {
      String target = requireNonNullElse(rollback.toSnapshotId(), "none");
      return "rolled back from snapshot `%s` to `%s`".formatted(rollback.fromSnapshotId(), target);
    }
    if (change instanceof Change.Gap gap) {
      return gap.message();
    }
    if (change instanceof Change.PartitionSpecChange spec) {
      return "the partitioning changed from `%s` to `%s`".formatted(spec.from(), spec.to());
    }
    if (change instanceof Change.SortOrderChange order) {
      return "the sort order changed from `%s` to `%s`".formatted(order.from(), order.to());
    }
    if (change instanceof Change.FormatVersionChange format) {
      return "the format version changed from %s to %s".formatted(format.from(), format.to());
    }
    if (change instanceof Change.Rename rename) {
      return "the table was renamed from `%s` to `%s`".formatted(rename.from(), rename.to());
    }
    if (change instanceof Change.Recreation) {
      return "another table took the name, and field ids start over";
    }
    throw new IllegalArgumentException("Not a change of layout or lineage: " + change);
  }
}
