package io.bergwatch.signal.freshness.rhythm;

/** The time between two commits that follow each other. */
record Silence(long start, long end) {
  long length() {
    return end - start;
  }
}
