package io.bergwatch.query.upkeep;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Golden;
import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.IcebergFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TableSize;
import io.bergwatch.support.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UpkeepTest {
  private static final Instant NOW = Instant.parse("2026-05-04T00:00:00Z");
  private static final TableName ORDERS = TableName.parse("lake.sales.orders");
  private static final long GIBIBYTE = 1 << 30;
  private static final TableSize TIDY =
      new TableSize(50_000, 99, Instant.EPOCH, 1L, 1_000L, 99L, 100 * GIBIBYTE);
  private static final TableSize NEGLECTED =
      new TableSize(30 << 20, 20_000, NOW.minus(Duration.ofDays(31)), 1L, 4_000L, 400L, GIBIBYTE);

  @Test
  void namesEachRemedyInBothDialects() {
    Golden.assertMatches(
        "upkeep.txt",
        Upkeep.advise(ORDERS, facts("s3://a", NEGLECTED, null), NOW).stream()
            .map(Json::write)
            .collect(joining("\n")));
  }

  @Test
  void saysNothingOfATidyTableOrOfTotalsThatWereNotKept() {
    TableSize uncounted = new TableSize(1, 1, null, null, 5_000L, null, null);

    assertThat(Upkeep.advise(ORDERS, facts("s3://a", TIDY, null), NOW)).isEmpty();
    assertThat(Upkeep.advise(ORDERS, facts("s3://a", uncounted, null), NOW)).isEmpty();
  }

  @Test
  void neverAdvisesIcebergMaintenanceOfADeltaTable() {
    DeltaFacts delta = new DeltaFacts("s3://a/_delta_log", 1L, null, null, null, null, null);

    assertThat(Upkeep.advise(ORDERS, facts("s3://a", NEGLECTED, delta), NOW)).isEmpty();
  }

  @Test
  void quotesNames() {
    TableName table = new TableName("my-lake", List.of("a", "b"), "x'); DROP \"`");

    Advice advice = Upkeep.advise(table, facts("s3://a", NEGLECTED, null), NOW).get(0);

    assertThat(advice.spark())
        .isEqualTo("CALL `my-lake`.system.rewrite_data_files(table => 'a.b.`x\\'); DROP \"```')");
    assertThat(advice.trino())
        .isEqualTo("ALTER TABLE \"my-lake\".\"a.b\".\"x'); DROP \"\"`\" EXECUTE optimize");
  }

  @Test
  void findsOneLocationInTwoCatalogsHoweverItIsSpelled() {
    TableName twin = TableName.parse("glue.sales.orders");
    SharedLocations locations = new SharedLocations();
    locations.add(ORDERS, facts("s3://lake/orders", TIDY, null));
    locations.add(twin, facts("s3a://lake/orders/", TIDY, null));
    locations.add(TableName.parse("glue.sales.returns"), facts("s3://lake/orders2", TIDY, null));

    assertThat(locations.advice()).containsOnlyKeys(ORDERS, twin);
    assertThat(locations.advice().get(ORDERS).message()).contains("glue.sales.orders");
  }

  private static TableFacts facts(String location, TableSize footprint, DeltaFacts delta) {
    LastChange last = new LastChange(LastChange.Bound.EXACT, NOW);
    IcebergFacts iceberg =
        new IcebergFacts(
            "",
            NOW,
            null,
            location,
            2,
            null,
            null,
            "",
            "",
            "",
            Activity.of(last),
            footprint,
            new IcebergFacts.Ids(0, 0, 0),
            Map.of());
    return new TableFacts(null, "main", iceberg, delta, List.of());
  }
}
