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

/** The stories of tables that are written every few seconds. */
enum SteadyLoads implements Story {
  HEALTHY {
    @Override
    public void advance(LocalTable table, boolean troubled, Instant now) {
      table.append(rows());
      if (total(table, "total-data-files") >= 20) {
        table.compact();
      }
    }
  },

  DEAD_PIPELINE {
    @Override
    public void advance(LocalTable table, boolean troubled, Instant now) {
      if (troubled
          || DataOperations.REPLACE.equals(table.iceberg().currentSnapshot().operation())) {
        table.compact();
      } else {
        table.append(rows());
      }
    }
  },

  BROKEN_SCHEMA {
    @Override
    public LocalTable begin(Path directory, Instant now) {
      Schema schema =
          new Schema(
              Types.NestedField.required(1, "id", Types.LongType.get()),
              Types.NestedField.optional(2, "name", Types.StringType.get()),
              Types.NestedField.optional(3, "email", Types.StringType.get()),
              Types.NestedField.optional(4, "zip", Types.StringType.get()));
      LocalTable table = LocalTable.create(directory, schema, now.minus(PAST));
      AppendFiles load = table.at(now.minus(PAST)).iceberg().newAppend();
      IntStream.range(0, 250).forEach(file -> load.appendFile(table.dataFile(rows())));
      load.commit();
      return table;
    }

    @Override
    public void advance(LocalTable table, boolean troubled, Instant now) {
      if (troubled && table.iceberg().schema().findField("email") != null) {
        table.updateSchema(schema -> schema.deleteColumn("email").renameColumn("zip", "postcode"));
      }
      table.append(rows());
    }
  },

  LOST_ROWS {
    @Override
    LocalTable load(LocalTable table) {
      return table.overwrite(WHOLE_EXPORT + rows());
    }

    @Override
    public void advance(LocalTable table, boolean troubled, Instant now) {
      if (troubled || total(table, "total-records") < WHOLE_EXPORT) {
        table.overwrite(3_000 + rows());
      } else {
        load(table);
      }
    }
  };

  private static final Duration PAST = Duration.ofMinutes(8);
  private static final long WHOLE_EXPORT = 120_000;

  @Override
  public LocalTable begin(Path directory, Instant now) {
    LocalTable table = LocalTable.create(directory, LocalTable.ORDERS, now.minus(PAST));
    for (Instant time = now.minus(PAST); time.isBefore(now); time = time.plusSeconds(120)) {
      load(table.at(time));
    }
    return table;
  }

  LocalTable load(LocalTable table) {
    return table.append(rows());
  }

  static long rows() {
    return ThreadLocalRandom.current().nextLong(400, 600);
  }

  private static long total(LocalTable table, String counter) {
    return Long.parseLong(requireNonNull(table.iceberg().currentSnapshot().summary().get(counter)));
  }
}
