package io.bergwatch.chaos;

import io.bergwatch.bench.LeanRestCatalog;
import io.bergwatch.bench.SyntheticTable;
import java.nio.file.Path;

/** Creates, swaps, renames and drops tables beside those that the writer keeps. */
final class Churn {
  private static final long PAUSE_MILLIS = 2_500;

  private final Path warehouse;
  private final LeanRestCatalog catalog;
  private final SyntheticTable travelling;
  private String travellingName = "moving0";
  int renames;
  private int rounds;

  Churn(Path warehouse, LeanRestCatalog catalog) {
    this.warehouse = warehouse;
    this.catalog = catalog;
    travelling = new SyntheticTable(warehouse, travellingName, 5);
    catalog.put(travellingName, travelling);
    catalog.put("model", new SyntheticTable(warehouse, "model", 5));
  }

  /**
   * Builds a model as dbt does, and renames one table unless its last rename is still unreported.
   */
  void round(long renamesHeard) throws InterruptedException {
    rounds++;
    catalog.put("model__dbt_tmp", new SyntheticTable(warehouse, "model" + rounds, 5));
    if (renamesHeard == renames) {
      catalog.remove(travellingName);
      renames++;
      travellingName = "moving" + renames;
      catalog.put(travellingName, travelling);
    }
    Thread.sleep(2 * PAUSE_MILLIS);
    catalog.put("model__dbt_backup", catalog.remove("model"));
    Thread.sleep(PAUSE_MILLIS);
    catalog.put("model", catalog.remove("model__dbt_tmp"));
    Thread.sleep(PAUSE_MILLIS);
    catalog.remove("model__dbt_backup");
  }
}
