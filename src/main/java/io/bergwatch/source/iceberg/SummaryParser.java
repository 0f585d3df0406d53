package io.bergwatch.source.iceberg;

import com.fasterxml.jackson.core.JsonParser;
import io.bergwatch.source.storage.JsonFiles;
import java.io.IOException;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Collects the counters of one snapshot's {@code summary}, key by key. */
final class SummaryParser {
  @Nullable String operation;
  boolean byJavaLibrary;
  @Nullable String jobId;
  @Nullable String watermark;
  long addedRecords = Snapshot.NONE;
  long deletedRecords = Snapshot.NONE;
  long totalRecords = Snapshot.NONE;
  long totalDataFiles = Snapshot.NONE;
  long totalDeleteFiles = Snapshot.NONE;
  long totalBytes = Snapshot.NONE;

  private long addedPositionDeletes = Snapshot.NONE;
  private long removedPositionDeletes = Snapshot.NONE;
  private long maxCount = Snapshot.NONE;
  private long maxTotal = Snapshot.NONE;
  private long changedPartitions = Snapshot.NONE;
  private @Nullable String engineName;
  private @Nullable String engineVersion;
  private @Nullable String inferredEngine;

  void read(String key, JsonParser parser) throws IOException {
    switch (key) {
      case "operation" -> operation = JsonFiles.text(parser);
      case "added-records" -> addedRecords = readCount(parser);
      case "deleted-records" -> deletedRecords = readCount(parser);
      case "added-position-deletes" -> addedPositionDeletes = readCount(parser);
      case "removed-position-deletes" -> removedPositionDeletes = readCount(parser);
      case "added-data-files",
          "deleted-data-files",
          "added-delete-files",
          "removed-delete-files",
          "added-position-delete-files",
          "removed-position-delete-files",
          "added-equality-delete-files",
          "removed-equality-delete-files",
          "added-equality-deletes",
          "removed-equality-deletes",
          "added-dvs",
          "removed-dvs" ->
          readCount(parser);
      case "total-records" -> totalRecords = readTotal(parser);
      case "total-data-files" -> totalDataFiles = readTotal(parser);
      case "total-delete-files" -> totalDeleteFiles = readTotal(parser);
      case "total-files-size" -> totalBytes = readTotal(parser);
      case "changed-partition-count" -> changedPartitions = number(parser);
      case "engine-name" -> engineName = JsonFiles.text(parser);
      case "engine-version" -> engineVersion = JsonFiles.text(parser);
      case "iceberg-version" ->
          byJavaLibrary = Strings.CS.startsWith(JsonFiles.text(parser), "Apache Iceberg");
      case "kafka.connect.valid-through-ts", "kafka.connect.vtts" ->
          watermark = JsonFiles.text(parser);
      case "spark.app.id" -> readJob("spark", parser);
      case "flink.job-id" -> readJob("flink", parser);
      case "trino_query_id" -> readJob("trino", parser);
      case "app-id" -> jobId = jobId == null ? JsonFiles.text(parser) : jobId;
      default -> {}
    }
  }

  private void readJob(String engine, JsonParser parser) throws IOException {
    inferredEngine = engine;
    jobId = JsonFiles.text(parser);
  }

  private long readCount(JsonParser parser) throws IOException {
    long count = number(parser);
    maxCount = Math.max(maxCount, count);
    return count;
  }

  private long readTotal(JsonParser parser) throws IOException {
    long total = number(parser);
    maxTotal = Math.max(maxTotal, total);
    return total;
  }

  private static long number(JsonParser parser) throws IOException {
    return Math.max(Snapshot.NONE, JsonFiles.number(parser, Snapshot.NONE));
  }

  /** A deletion vector replaces the one before it, and repeats its positions. */
  long positionDeletes() {
    return addedPositionDeletes == Snapshot.NONE
        ? Snapshot.NONE
        : Math.max(0, addedPositionDeletes - Math.max(0, removedPositionDeletes));
  }

  Snapshot.Counters counters() {
    if (maxCount > 0) {
      return Snapshot.Counters.CHANGE;
    }
    if (changedPartitions == 0) {
      return Snapshot.Counters.NO_CHANGE;
    }
    if (maxTotal != Snapshot.NONE) {
      return maxTotal > 0 ? Snapshot.Counters.TOTALS : Snapshot.Counters.ZERO_TOTALS;
    }
    return maxCount == 0 ? Snapshot.Counters.NO_CHANGE : Snapshot.Counters.ABSENT;
  }

  @Nullable String engine() {
    if (engineName == null) {
      return inferredEngine;
    }
    return engineVersion == null ? engineName : engineName + " " + engineVersion;
  }
}
