package io.bergwatch.evidence.store;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.text.Text;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Range;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * One evidence table's columns, and how a value fills them. Columns may be added, and never changed
 * or removed.
 *
 * @param timeColumn what it is partitioned by, and what its retention goes by
 * @param daily whether a partition is a day, and not a month
 */
public record Layout<T>(String name, String timeColumn, boolean daily, List<Field<T>> fields) {
  /** A column. */
  public record Field<T>(
      String name, Type type, String doc, Function<T, ? extends @Nullable Object> value) {}

  /** Writers have put years such as 56000 in their metadata, which many engines cannot read. */
  private static final Range<Instant> TIMES =
      Range.of(Instant.EPOCH, Instant.parse("9999-01-01T00:00:00Z"));

  public Schema schema() {
    return new Schema(
        IntStream.range(0, fields.size())
            .mapToObj(
                index ->
                    Types.NestedField.optional(
                        index + 1,
                        fields.get(index).name(),
                        fields.get(index).type(),
                        fields.get(index).doc()))
            .toList());
  }

  PartitionSpec spec() {
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema());
    return (daily ? spec.day(timeColumn) : spec.month(timeColumn)).build();
  }

  /** When the partition with that number ends. */
  Instant endOf(int partition) {
    LocalDate end =
        daily
            ? LocalDate.EPOCH.plusDays(partition + 1L)
            : LocalDate.EPOCH.plusMonths(partition + 1L);
    return end.atStartOfDay(ZoneOffset.UTC).toInstant();
  }

  /** {@code empty} has the table's schema, in which a later release may have more columns. */
  Record rowOf(T value, GenericRecord empty) {
    Record row = empty.copy();
    fields.forEach(field -> row.setField(field.name(), stored(field.value().apply(value))));
    return row;
  }

  private static @Nullable Object stored(@Nullable Object value) {
    if (value instanceof Instant time) {
      return DateTimeUtil.microsFromInstant(TIMES.fit(time));
    }
    if (value instanceof Enum<?> constant) {
      return Text.code(constant);
    }
    return value instanceof TableName table ? table.toString() : value;
  }

  /** The value of a timestamp column, which a row holds in microseconds. */
  public static @Nullable Instant timeIn(Record row, String column) {
    return row.getField(column) instanceof Long micros
        ? Instant.ofEpochSecond(micros / 1_000_000, micros % 1_000_000 * 1_000)
        : null;
  }
}
