package io.bergwatch.web.metrics;

import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The values of one family's samples, in primitive arrays so that writing them is fast. */
final class Values {
  private static final byte UNKNOWN = -1;

  private long[] digits = new long[16];
  private byte[] decimals = new byte[16];
  private int size;

  /** Takes an integer, a ratio, a boolean, a duration, an instant, or null for unknown. */
  void add(@Nullable Object value) {
    if (value == null) {
      put(0, UNKNOWN);
    } else if (value instanceof Boolean flag) {
      put(flag ? 1 : 0, 0);
    } else if (value instanceof Duration span) {
      putSeconds(span.toSeconds(), span.toMillisPart());
    } else if (value instanceof Instant time) {
      putSeconds(time.getEpochSecond(), time.getNano() / 1_000_000);
    } else if (value instanceof Double ratio) {
      put(Math.round(ratio * 10_000), 4);
    } else {
      put(((Number) value).longValue(), 0);
    }
  }

  boolean isKnown(int index) {
    return decimals[index] != UNKNOWN;
  }

  /** Writes a value so that it ends just before {@code end}, and returns where it starts. */
  int format(int index, byte[] into, int end) {
    int start = end;
    int point = decimals[index];
    long rest = digits[index];
    for (int place = 0; rest != 0 || place <= point; place++, rest /= 10) {
      if (place == point && place > 0) {
        into[--start] = '.';
      }
      into[--start] = (byte) ('0' + Math.abs(rest % 10));
    }
    if (digits[index] < 0) {
      into[--start] = '-';
    }
    return start;
  }

  /** Metadata can hold any timestamp, even one whose age in milliseconds overflows a long. */
  private void putSeconds(long seconds, int millis) {
    if (Math.abs(seconds) < Long.MAX_VALUE / 1_000) {
      put(seconds * 1_000 + millis, 3);
    } else {
      put(seconds, 0);
    }
  }

  private void put(long scaled, int places) {
    if (size == digits.length) {
      digits = Arrays.copyOf(digits, 2 * size);
      decimals = Arrays.copyOf(decimals, 2 * size);
    }
    digits[size] = scaled;
    decimals[size++] = (byte) places;
  }
}
