package io.bergwatch.web.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** Writes Prometheus's text format 0.0.4. It omits unknown values, and families with no sample. */
final class Exposition {
  /** Writes any number of families for the same items. */
  @FunctionalInterface
  interface FamilyWriter<T> {
    void family(Family family, Function<T, @Nullable Object> value);
  }

  private static final int MAX_NUMBER_LENGTH = 32;

  private final OutputStream out;
  private final byte[] buffer = new byte[64 << 10];
  private int length;

  Exposition(OutputStream out) {
    this.out = out;
  }

  void single(Family family, Object value) {
    family(family, List.of(value), only -> Labels.NONE, only -> only);
  }

  <T> FamilyWriter<T> forItems(Collection<T> items, Function<T, Labels> labels) {
    return (family, value) -> family(family, items, labels, value);
  }

  /** Writes a family with one sample for each item. */
  <T> void family(
      Family family,
      Collection<T> items,
      Function<T, Labels> labels,
      Function<T, @Nullable Object> value) {
    Values values = new Values();
    items.forEach(item -> values.add(value.apply(item)));
    family(family, items.stream().map(labels).toList(), values);
  }

  void family(Family family, List<Labels> labels, Values values) {
    byte[] name = family.name().getBytes(UTF_8);
    byte[] lineEnd = new byte[MAX_NUMBER_LENGTH + 1];
    lineEnd[MAX_NUMBER_LENGTH] = '\n';
    boolean headerWritten = false;
    for (int index = 0; index < labels.size(); index++) {
      if (values.isKnown(index)) {
        if (!headerWritten) {
          text(family.header());
          headerWritten = true;
        }
        append(name, 0);
        append(labels.get(index).encoded(), 0);
        append(lineEnd, values.format(index, lineEnd, MAX_NUMBER_LENGTH));
      }
    }
  }

  /** Adds lines that are in the format already. */
  void text(String lines) {
    append(lines.getBytes(UTF_8), 0);
  }

  void flush() {
    Uncheck.run(() -> out.write(buffer, 0, length));
    length = 0;
  }

  private void append(byte[] bytes, int start) {
    int next = start;
    while (next < bytes.length) {
      if (length == buffer.length) {
        flush();
      }
      int count = Math.min(bytes.length - next, buffer.length - length);
      System.arraycopy(bytes, next, buffer, length, count);
      length += count;
      next += count;
    }
  }
}
