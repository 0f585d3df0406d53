package io.bergwatch.signal.freshness.rhythm;

/** The time between two consecutive commits. */
record Gap(long start, long end) {
  long length() {
    return end - start;
  }
}
