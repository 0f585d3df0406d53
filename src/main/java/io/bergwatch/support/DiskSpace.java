package io.bergwatch.support;

import java.nio.file.Path;
import java.util.Optional;
import java.util.function.LongSupplier;

/** How much room is left on the disk that holds the data directory. */
public record DiskSpace(Path folder, LongSupplier freeBytes, long totalBytes) {
  /** Less than one segment of a topic. */
  private static final long FULL_BELOW = 32L << 20;

  private static final long MIN_RESERVE = 256L << 20;
  private static final long MAX_RESERVE = 5L << 30;
  private static final String REMEDY =
      " Free some space, or enlarge the volume. Do not delete files in that folder.";

  public static DiskSpace of(Path folder) {
    return new DiskSpace(folder, folder.toFile()::getUsableSpace, folder.toFile().getTotalSpace());
  }

  /** A message while under a twentieth is free, but at least 256 MiB and at most 5 GiB. */
  public Optional<String> nearlyFull() {
    return below(
        Math.max(MIN_RESERVE, Math.min(MAX_RESERVE, totalBytes / 20)),
        "is nearly full, and bergwatch stops when it is");
  }

  public Optional<String> full() {
    return below(FULL_BELOW, "is full");
  }

  private Optional<String> below(long limit, String state) {
    long free = freeBytes.getAsLong();
    // A file system that does not report its size gives zero for both.
    return totalBytes > 0 && free < limit
        ? Optional.of(
            "The disk of %s %s: %s MiB are free.".formatted(folder, state, free >> 20) + REMEDY)
        : Optional.empty();
  }
}
