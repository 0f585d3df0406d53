package io.bergwatch.cli.demo;

import java.nio.file.Path;
import java.time.Instant;

/** What happens to one table of the demo. It goes by the table's state, so it can be resumed. */
interface Story {
  /** Creates the table, with a past that ends before now. */
  LocalTable begin(Path directory, Instant now);

  /**
   * Does what the table's writers do next.
   *
   * @param troubled whether it is time for things to go wrong
   */
  void advance(LocalTable table, boolean troubled, Instant now);
}
