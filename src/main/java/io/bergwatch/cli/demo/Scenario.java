package io.bergwatch.cli.demo;

import java.nio.file.Path;
import java.time.Instant;

/** What happens to one demo table. Each step depends only on the table, so it can be resumed. */
interface Scenario {
  /** Creates the table, with a history that ends before now. */
  LocalTable create(Path directory, Instant now);

  /**
   * Makes the table's next commit.
   *
   * @param failing whether the scenario's failure should happen now
   */
  void advance(LocalTable table, boolean failing, Instant now);
}
