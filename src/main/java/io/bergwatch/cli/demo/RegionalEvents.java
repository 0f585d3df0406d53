package io.bergwatch.cli.demo;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/** Tables that commit on time throughout, so that only their manifests show what is wrong. */
enum RegionalEvents implements Scenario {
  STOPPED_REGION,
  MISSING_DAY,
  NULL_COLUMN;

  private static final int EVENT_TS = 1;
  private static final int REGION = 2;
  private static final int EMAIL = 3;
  private static final Schema SCHEMA =
      new Schema(
          Types.NestedField.optional(EVENT_TS, "event_ts", Types.TimestampType.withZone()),
          Types.NestedField.optional(REGION, "region", Types.StringType.get()),
          Types.NestedField.optional(EMAIL, "email", Types.StringType.get()));
  private static final List<String> REGIONS = List.of("apac", "eu", "us");
  private static final int DAYS_OF_HISTORY = 12;
  private static final String FAILING = "demo.failing";

  @Override
  public LocalTable create(Path directory, Instant now) {
    Instant start = now.minus(Duration.ofDays(DAYS_OF_HISTORY));
    LocalTable table =
        LocalTable.create(
            directory,
            PartitionSpec.builderFor(SCHEMA).identity("region").day("event_ts").build(),
            Map.of(),
            start);
    for (Instant time = start; !time.isAfter(now); time = time.plus(Duration.ofDays(1))) {
      load(table.at(time), REGIONS, time, false);
    }
    return table;
  }

  @Override
  public void advance(LocalTable table, boolean failing, Instant now) {
    boolean failed = table.iceberg().properties().containsKey(FAILING);
    if (failing && !failed) {
      table.setProperties(Map.of(FAILING, "true"));
      if (this == MISSING_DAY) {
        int day = (int) LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(4).toEpochDay();
        table
            .iceberg()
            .newDelete()
            .deleteFromRowFilter(Expressions.equal(Expressions.day("event_ts"), day))
            .commit();
      }
    }
    failed |= failing;
    load(
        table,
        failed && this == STOPPED_REGION ? REGIONS.subList(1, REGIONS.size()) : REGIONS,
        now,
        failed && this == NULL_COLUMN);
  }

  private static void load(
      LocalTable table, List<String> regions, Instant time, boolean withoutEmails) {
    AppendFiles append = table.iceberg().newAppend();
    regions.forEach(region -> append.appendFile(file(table, region, time, withoutEmails)));
    append.commit();
  }

  private static DataFile file(
      LocalTable table, String region, Instant time, boolean withoutEmails) {
    long rows = SteadyLoads.randomRowCount();
    long nulls = withoutEmails ? rows : ThreadLocalRandom.current().nextLong(rows / 10);
    Map<Integer, ByteBuffer> bounds =
        Map.of(
            EVENT_TS,
            Conversions.toByteBuffer(
                Types.TimestampType.withZone(), ChronoUnit.MICROS.between(Instant.EPOCH, time)));
    PartitionData partition = new PartitionData(table.iceberg().spec().partitionType());
    partition.set(0, region);
    partition.set(1, (int) LocalDate.ofInstant(time, ZoneOffset.UTC).toEpochDay());
    return DataFiles.builder(table.iceberg().spec())
        .withPath(table.iceberg().location() + "/data/" + UUID.randomUUID() + ".parquet")
        .withPartition(partition)
        .withFileSizeInBytes(64 << 20)
        .withMetrics(
            new Metrics(
                rows,
                null,
                null,
                Map.of(EVENT_TS, 0L, REGION, 0L, EMAIL, nulls),
                null,
                bounds,
                bounds))
        .build();
  }
}
