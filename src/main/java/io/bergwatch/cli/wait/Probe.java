package io.bergwatch.cli.wait;

import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.util.List;

/** One look at what a table lacks. */
interface Probe extends AutoCloseable {
  /**
   * Empty once the table is ready. It may take up to {@code patience}, or a request's timeout, to
   * answer.
   */
  List<String> unmet(TableName table, Duration patience);

  /** How long to pause after a look. */
  Duration pause(TableName table);

  @Override
  default void close() {}
}
