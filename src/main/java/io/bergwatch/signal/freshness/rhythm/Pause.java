package io.bergwatch.signal.freshness.rhythm;

/**
 * A time of the week in which no load is due.
 *
 * @param start in seconds from Monday 00:00, or in local epoch seconds for one week's occurrence
 */
record Pause(long start, long end) {
  long length() {
    return end - start;
  }
}
