package io.bergwatch.source.manifest;

import static java.util.stream.Collectors.joining;

import io.bergwatch.model.manifest.ManifestQuery;
import io.bergwatch.model.table.Column;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.PartitionField;
import io.bergwatch.support.text.Digest;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A rule's time column, found in the table's current schema.
 *
 * @param per the column that the rule's partition field is the identity of
 */
record ResolvedColumn(
    ManifestQuery.TimeColumn rule, Column column, @Nullable Column per, TimeFormat format) {
  /**
   * Changes when the same manifests would be read differently, and stays when a column is renamed.
   */
  String key() {
    return Digest.of(
        Arrays.asList(
                column.id(),
                column.type(),
                per == null ? null : per.id() + " " + per.type(),
                rule.unit(),
                rule.zone(),
                rule.period(),
                rule.lookback())
            .toString());
  }

  /** Throws a {@link ReadException} that says how to correct the rule. */
  static ResolvedColumn of(ManifestQuery.TimeColumn rule, Branch branch) {
    Columns columns = new Columns(branch.schema());
    if (rule.name().isEmpty()) {
      throw unusable(
          "Its rule has per or complete, which need a column. Set event-time.column to %s."
              .formatted(timeColumns(columns)));
    }
    Column column =
        columns
            .named(rule.name())
            .orElseThrow(
                () ->
                    unusable(
                        "The table has no column `%s` outside lists and maps. Set event-time.column to %s."
                            .formatted(rule.name(), timeColumns(columns))));
    String type = column.type();
    if (TimeFormat.isNumber(type) && rule.unit() == null) {
      throw unusable(
          "The column `%s` is a number. Set event-time.unit to s, ms, us or ns."
              .formatted(rule.name()));
    }
    if (!TimeFormat.isNumber(type)
        && !TimeFormat.isDateOrTimestamp(type)
        && !type.equals("string")) {
      throw unusable(
          "The column `%s` has the type %s, which is not a time. Set event-time.column to %s."
              .formatted(rule.name(), type, timeColumns(columns)));
    }
    return new ResolvedColumn(
        rule,
        column,
        rule.per() == null ? null : partitionColumn(rule.per(), branch, columns),
        new TimeFormat(type, rule.unit(), rule.zone()));
  }

  /**
   * A partition field goes by its own name or by that of its column, which may have been renamed.
   */
  private static Column partitionColumn(String per, Branch branch, Columns columns) {
    Map<Integer, String> paths = columns.paths();
    List<PartitionField> fields =
        branch.currentSpec().stream()
            .filter(field -> field.isIdentity() && paths.containsKey(field.sourceId()))
            .toList();
    Optional<Column> byColumn =
        columns
            .named(per)
            .filter(column -> fields.stream().anyMatch(field -> field.sourceId() == column.id()));
    return byColumn
        .or(
            () ->
                fields.stream()
                    .filter(field -> field.name().equalsIgnoreCase(per))
                    .findFirst()
                    .flatMap(field -> columns.withId(field.sourceId())))
        .orElseThrow(
            () ->
                unusable(
                    "`%s` is not an identity partition field of the table. %s"
                        .formatted(
                            per,
                            fields.isEmpty()
                                ? "It has none, so remove event-time.per."
                                : "Set event-time.per to "
                                    + anyOf(
                                        fields.stream().map(field -> paths.get(field.sourceId())))
                                    + ".")));
  }

  private static String timeColumns(Columns columns) {
    String names = anyOf(columns.ofType(TimeFormat::isDateOrTimestamp));
    return names.isEmpty() ? "a column that holds times" : names;
  }

  private static String anyOf(Stream<String> names) {
    return names.limit(5).map(name -> "`" + name + "`").collect(joining(" or "));
  }

  private static ReadException unusable(String message) {
    return new ReadException(Reason.UNSUPPORTED, message);
  }
}
