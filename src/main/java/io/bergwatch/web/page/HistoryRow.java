package io.bergwatch.web.page;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.query.view.UniformReport;
import io.bergwatch.signal.schema.DriftMessages;
import io.bergwatch.signal.uniform.UniformState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a table's history, in words.
 *
 * @param reference the snapshot id, the Delta version or the field id
 * @param added rows, where the writer counted them; so is {@code deleted}
 */
public record HistoryRow(
    Instant at,
    Lane lane,
    String text,
    String reference,
    @Nullable Long added,
    @Nullable Long deleted,
    @Nullable String engine,
    @Nullable SchemaChange field) {

  /** A row of the timeline. Its shape is a mark of {@code sprites.html}. */
  public enum Lane {
    DATA("Data", "bar", "info"),
    MAINTENANCE("Maintenance", "diamond", "plain"),
    EMPTY("Empty", "circle", "plain hollow"),
    UNCONVERTED("Not converted", "square", "warn hollow"),
    CONVERSION("Conversion", "square", "plain"),
    SCHEMA("Schema", "triangle", "plain"),
    OTHER("Other", "cross", "plain");

    private final String label;
    private final String shape;
    private final String tone;

    Lane(String label, String shape, String tone) {
      this.label = label;
      this.shape = shape;
      this.tone = tone;
    }

    public StateBadge look() {
      return new StateBadge(label, tone, shape);
    }
  }

  /**
   * Puts the commits into words. A converter may write a full append for any Delta commit, so where
   * there is a Delta log, that alone says which commits changed rows.
   */
  static List<HistoryRow> ofCommits(List<Change> commits, @Nullable UniformReport uniform) {
    boolean hasLog = commits.stream().anyMatch(Change.DeltaCommit.class::isInstance);
    boolean converts =
        uniform != null
            && (uniform.state() != UniformState.OFF || uniform.convertedDeltaVersion() != null);
    long converted =
        converts
            ? requireNonNullElse(requireNonNull(uniform).convertedDeltaVersion(), -1L)
            : Long.MAX_VALUE;
    return commits.stream()
        .map(
            change ->
                change instanceof Change.DeltaCommit delta
                    ? of(
                        delta,
                        delta.version() > converted ? Lane.UNCONVERTED : lane(delta.effect()))
                    : of((Change.Commit) change, hasLog))
        .sorted(comparing(HistoryRow::at))
        .toList();
  }

  /** Puts a change of schema, layout or lineage into words. */
  static HistoryRow of(Change change) {
    if (change instanceof Change.FieldChange field) {
      return of(field.at(), field.field());
    }
    return new HistoryRow(change.at(), Lane.OTHER, describe(change), "", null, null, null, null);
  }

  static HistoryRow of(Instant at, SchemaChange field) {
    String id = field.fieldId() == null ? "" : "id " + field.fieldId();
    return new HistoryRow(
        at, Lane.SCHEMA, DriftMessages.describe(field), id, null, null, null, field);
  }

  private static HistoryRow of(Change.Commit commit, boolean conversion) {
    return new HistoryRow(
        commit.at(),
        conversion ? Lane.CONVERSION : lane(commit.effect()),
        requireNonNullElse(commit.operation(), "commit"),
        commit.snapshotId(),
        commit.addedRecords(),
        commit.deletedRecords(),
        commit.engine(),
        null);
  }

  private static HistoryRow of(Change.DeltaCommit commit, Lane lane) {
    String operation = requireNonNullElse(commit.operation(), "commit");
    return new HistoryRow(
        commit.at(),
        lane,
        operation,
        "Delta " + commit.version(),
        null,
        null,
        commit.engine(),
        null);
  }

  boolean isCommit() {
    return lane != Lane.SCHEMA && lane != Lane.OTHER;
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

  private static Lane lane(Change.Effect effect) {
    return switch (effect) {
      case DATA -> Lane.DATA;
      case MAINTENANCE -> Lane.MAINTENANCE;
      case EMPTY -> Lane.EMPTY;
    };
  }

  private static String describe(Change change) {
    if (change instanceof Change.Rollback rollback) {
      return "rolled back from snapshot `%s` to `%s`"
          .formatted(
              rollback.fromSnapshotId(), requireNonNullElse(rollback.toSnapshotId(), "none"));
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
    if (change instanceof Change.Recreation) {
      return "another table took the name, and field ids start over";
    }
    throw new IllegalArgumentException("Not a change of layout or lineage: " + change);
  }
}
