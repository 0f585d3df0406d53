package io.bergwatch.source.manifest;

import io.bergwatch.model.manifest.EpochUnit;
import io.bergwatch.model.manifest.ManifestFacts;
import io.bergwatch.source.iceberg.Branch;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's Kafka Connect sink records in each commit up to which time it has written every record.
 */
final class Watermarks {
  private static final TimeFormat FORMAT = new TimeFormat("string", EpochUnit.MS, ZoneOffset.UTC);

  /**
   * From the newest commit that has one which is a time, and no sentinel. Compactions have none.
   *
   * @param earlier its watermark stands if that commit is no longer listed, and no load has come
   *     since
   */
  static @Nullable Instant of(Branch branch, @Nullable ManifestFacts earlier) {
    for (Branch.Commit commit : branch.ancestry()) {
      String text = commit.watermark();
      // Early releases of the sink wrote epoch milliseconds.
      TimeFormat.Range time =
          text == null
              ? null
              : FORMAT.ofValue(text.matches("\\d{1,18}") ? Long.valueOf(text) : text);
      if (time != null && time.from() <= new SentinelLimits(List.of(commit)).current()) {
        return Instant.ofEpochMilli(time.from());
      }
    }
    return earlier != null && isOnlyMaintainedSince(earlier.committedAt(), branch)
        ? earlier.watermark()
        : null;
  }

  private static boolean isOnlyMaintainedSince(Instant time, Branch branch) {
    Branch.Commit head = branch.head();
    return head != null
        && head.millis() >= time.toEpochMilli()
        && branch.ancestry().stream()
            .noneMatch(commit -> commit.mayBeLoad() && commit.millis() > time.toEpochMilli());
  }

  private Watermarks() {}
}
