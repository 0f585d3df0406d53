package io.bergwatch.model.table;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the Delta side of a table.
 *
 * @param convertedVersion the newest version that Iceberg readers see; null when none was converted
 * @param convertedAt the converter's own timestamp, which is reported and never computed with
 * @param lastConversion when Iceberg readers got that version. Later Iceberg commits are no
 *     conversions.
 * @param log null exactly when {@code problem} says why the log could not be read
 * @param lastRead while there is a problem, the last facts that had a log, to resume from
 */
public record DeltaFacts(
    String logLocation,
    @Nullable Long convertedVersion,
    @Nullable Instant convertedAt,
    @Nullable Instant lastConversion,
    @Nullable Log log,
    @Nullable Problem problem,
    @Nullable DeltaFacts lastRead) {

  /**
   * What the Delta log says.
   *
   * @param uniformEnabled whether the table asks for Iceberg metadata
   * @param head the newest version
   * @param activity the clocks as Delta readers see them
   * @param convertedActivity the clocks as Iceberg readers see them, which is up to the converted
   *     version; null when none was converted
   * @param oldestUnconverted the first commit that Iceberg readers lack, or null when in sync; an
   *     upper bound when that commit was cleaned up
   * @param firstAffecting the first of those commits that changed rows or the schema, or that must
   *     be assumed to; null when the lag is harmless
   */
  public record Log(
      @Nullable String tableId,
      boolean uniformEnabled,
      long head,
      Activity activity,
      @Nullable Activity convertedActivity,
      @Nullable LastChange oldestUnconverted,
      @Nullable Instant firstAffecting,
      Bookmark bookmark) {}

  /**
   * Lets the next read continue without searching the log again.
   *
   * @param headWrittenAt the time of the head's file, which tells when a log was replaced; null
   *     when storage does not have that file yet
   * @param metadataFile the file in the log that holds the current schema, if one was found
   * @param schemaPending whether an unconverted commit changed the schema, or may have
   * @param externalConverter whether something other than Delta itself does the converting
   */
  public record Bookmark(
      @Nullable Instant headWrittenAt,
      @Nullable String metadataFile,
      @Nullable String schemaDigest,
      boolean schemaPending,
      boolean externalConverter) {}
}
