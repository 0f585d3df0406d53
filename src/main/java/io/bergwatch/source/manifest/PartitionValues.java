package io.bergwatch.source.manifest;

import io.bergwatch.model.table.TableSchema;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import org.apache.commons.codec.binary.Hex;
import org.jspecify.annotations.Nullable;

/** Partition values as text. */
final class PartitionValues {
  /** The same text before and after a column's type is widened. */
  static String canonical(Object value) {
    if (value instanceof ByteBuffer buffer) {
      return Hex.encodeHexString(buffer.duplicate());
    }
    return value instanceof Float narrow ? Double.toString(narrow) : value.toString();
  }

  /** As people write it. A long value is cut, in a way that still tells two apart. */
  static @Nullable String display(@Nullable Object value, String type) {
    if (value instanceof Integer days && type.equals("date")) {
      return LocalDate.ofEpochDay(days).toString();
    }
    if (value instanceof Long count && type.startsWith("timestamp")) {
      return Instant.EPOCH
          .plus(count, type.endsWith("_ns") ? ChronoUnit.NANOS : ChronoUnit.MICROS)
          .toString();
    }
    return value == null ? null : TableSchema.shorten(canonical(value));
  }

  private PartitionValues() {}
}
