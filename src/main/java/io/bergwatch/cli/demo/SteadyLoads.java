package io.bergwatch.cli.demo;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Tables that are written every few seconds. */
enum SteadyLoads implements Scenario {
  HEALTHY {
    @Override
    public void advance(LocalTable table, boolean failing, Instant now) {
      table.append(randomRowCount());
      if (total(table, "total-data-files") >= 20) {
        table.compact();
      }
    }
  },

  DEAD_PIPELINE {
    @Override
    public void advance(LocalTable table, boolean failing, Instant now) {
      if (failing || DataOperations.REPLACE.equals(table.iceberg().currentSnapshot().operation())) {
        table.compact();
      } else {
        table.append(randomRowCount());
      }
    }
  },

  /** It reads a table that stops, and its job goes on committing nothing. */
  STARVED {
    @Override
    public void advance(LocalTable table, boolean failing, Instant now) {
      if (failing || !table.iceberg().currentSnapshot().summary().containsKey("added-records")) {
        table.commitNothing();
      } else {
        table.append(randomRowCount());
      }
    }
  },

  BROKEN_SCHEMA {
    @Override
    public LocalTable create(Path directory, Instant now) {
      Schema schema =
          new Schema(
              Types.NestedField.required(1, "id", Types.LongType.get()),
              Types.NestedField.optional(2, "name", Types.StringType.get()),
              Types.NestedField.optional(3, "email", Types.StringType.get()),
              Types.NestedField.optional(4, "zip", Types.StringType.get()));
      LocalTable table = LocalTable.create(directory, schema, now.minus(HISTORY));
      AppendFiles load = table.at(now.minus(HISTORY)).iceberg().newAppend();
      IntStream.range(0, 250).forEach(file -> load.appendFile(table.dataFile(randomRowCount())));
      load.commit();
      return table;
    }

    @Override
    public void advance(LocalTable table, boolean failing, Instant now) {
      if (failing && table.iceberg().schema().findField("email") != null) {
        table.updateSchema(schema -> schema.deleteColumn("email").renameColumn("zip", "postcode"));
      }
      table.append(randomRowCount());
    }
  },

  LOST_ROWS {
    @Override
    LocalTable load(LocalTable table) {
      return table.overwrite(FULL_EXPORT_ROWS + randomRowCount());
    }

    @Override
    public void advance(LocalTable table, boolean failing, Instant now) {
      if (failing || total(table, "total-records") < FULL_EXPORT_ROWS) {
        table.overwrite(3_000 + randomRowCount());
      } else {
        load(table);
      }
    }
  };

  private static final Duration HISTORY = Duration.ofMinutes(8);
  private static final long FULL_EXPORT_ROWS = 120_000;

  @Override
  public LocalTable create(Path directory, Instant now) {
    LocalTable table = LocalTable.create(directory, LocalTable.ORDERS, now.minus(HISTORY));
    for (Instant time = now.minus(HISTORY); time.isBefore(now); time = time.plusSeconds(120)) {
      load(table.at(time));
    }
    return table;
  }

  LocalTable load(LocalTable table) {
    return table.append(randomRowCount());
  }

  static long randomRowCount() {
    return ThreadLocalRandom.current().nextLong(400, 600);
  }

  private static long total(LocalTable table, String counter) {
    return Long.parseLong(requireNonNull(table.iceberg().currentSnapshot().summary().get(counter)));
  }
}
