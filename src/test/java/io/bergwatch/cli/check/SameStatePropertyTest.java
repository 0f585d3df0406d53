package io.bergwatch.cli.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.cli.scan.LakeScan;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.pipeline.topology.TestPipeline;
import io.bergwatch.query.TableState;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Catalogs;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.statistics.Statistics;
import org.apache.iceberg.types.Types;

/** For one table at one time, {@code check} and the service give the same state and findings. */
class SameStatePropertyTest {
  private static final Instant START = Instant.parse("2026-03-02T06:00:00Z");
  private static final Path UNIFORM = Path.of("src/test/resources/tables/uniform").toAbsolutePath();

  enum Step {
    APPEND(table -> table.append(100)),
    SHRINK(table -> table.overwrite(1)),
    COMPACT(LocalTable::compact),
    EMPTY(LocalTable::commitNothing),
    ADD_COLUMN(
        table ->
            table.updateSchema(
                schema ->
                    schema.addColumn(
                        "c" + table.iceberg().schemas().size(), Types.LongType.get()))),
    WAIT(table -> {});

    @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
    final Consumer<LocalTable> change;

    Step(Consumer<LocalTable> change) {
      this.change = change;
    }
  }

  @Provide
  Arbitrary<String> rules() {
    return Combinators.combine(
            Arbitraries.of(
                "off",
                "{max-age: 45m}",
                "{max-age: 45m, clock: commit}",
                "{max-age: {warning: 20m, critical: 2h}}",
                "{due: '0 * * * *'}",
                "{max-age: auto}",
                "{max-age: 3650d}"),
            Arbitraries.of("off", "on", "{max-lag: 3650d}", "{max-lag: 3650d, max-versions: 1}"),
            Arbitraries.of("off", "on", "{settle: 0s}"),
            Arbitraries.of("[]", "[{from: 2000-01-01T00:00, until: 2999-01-01T00:00}]"))
        .as("freshness: %s, uniform: %s, volume: %s, maintenance: %s"::formatted);
  }

  /** Breaking changes are left out: only the service has a baseline from before them. */
  @Property(tries = 60, seed = "12")
  void afterTheServiceHasFollowedEachCommit(
      @ForAll @Size(min = 1, max = 8) List<Step> steps, @ForAll("rules") String rule)
      throws IOException {
    Path lake =
        Files.createTempDirectory(Files.createDirectories(Path.of("target")), "lake")
            .toAbsolutePath();
    LocalTable table =
        LocalTable.create(lake.resolve("t"), LocalTable.ORDERS, START).at(START).append(100);
    Configuration configuration = configure(lake, rule);
    try (TestPipeline service = new TestPipeline()) {
      Instant now = START;
      for (Step step : steps) {
        step.change.accept(table.at(now.plusSeconds(60)));
        now = now.plus(Duration.ofMinutes(31));
        assertSame(service, configuration, now);
      }
    }
  }

  @Property(tries = 30, seed = "12")
  void onRealUniformTables(
      @ForAll @IntRange(min = 0, max = 5_000) int days, @ForAll("rules") String rule) {
    try (TestPipeline service = new TestPipeline()) {
      assertSame(
          service,
          configure(UNIFORM, rule),
          Instant.parse("2027-01-01T00:00:00Z").plus(Duration.ofDays(days)));
    }
  }

  private static Configuration configure(Path lake, String rule) {
    return TestConfiguration.of(
        "{catalogs: {lake: {type: directory, warehouse: '%s', requests-per-second: 100000}}, rules: [{match: '**', %s}]}"
            .formatted(lake, rule));
  }

  private static void assertSame(TestPipeline service, Configuration configuration, Instant now) {
    List<TableReport> checked =
        new LakeScan(
                configuration,
                table -> true,
                scope -> CheckCommand.scope(scope, false),
                (read, found) -> {},
                Clock.fixed(now, ZoneOffset.UTC))
            .run(result -> TableReport.of(result, null))
            .tables();
    assertThat(checked).isNotEmpty();
    try (Catalog catalog = Catalogs.open(configuration.catalogs().get(0), () -> {})) {
      for (TableReport report : checked) {
        service.poll(catalog, report.table(), configuration.policyFor(report.table()), now);
        service.send(
            new Event.Heartbeat(
                "lake",
                "directory",
                now,
                Alerting.DEFAULT,
                Duration.ZERO,
                List.of(new Progress(0, 1, now, 0), new Progress(1, 1, now, 0)),
                null,
                null,
                false,
                List.of()));
        TableStatus status = service.status(report.table());
        TableState state = service.model().viewAt(now).state(status);

        assertThat(report.findings()).isEqualTo(status.findings());
        assertThat(Text.code(report.state()))
            .isEqualTo(
                Map.of("measured", "no_rule", "volume", "incident")
                    .getOrDefault(state.code(), state.code()));
        assertThat(new Report(List.of(report), List.of()).ruleBroken())
            .isEqualTo(!status.findings().isEmpty());
        Statistics.collect(state.code());
      }
    }
    Statistics.coverage(
        coverage ->
            Stream.of("stale", "fresh")
                .forEach(state -> coverage.check(state).count(count -> count > 0)));
  }
}
