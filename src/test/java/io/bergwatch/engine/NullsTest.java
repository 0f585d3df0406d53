package io.bergwatch.engine;

import static io.bergwatch.engine.WatchedTable.START;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.signal.nulls.NullsReport;
import io.bergwatch.source.history.CatalogShape;
import io.bergwatch.source.manifest.EventTable;
import io.bergwatch.source.manifest.EventTable.Row;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Each load is an hour after the one before. */
@ParameterizedClass
@EnumSource(CatalogShape.class)
class NullsTest {
  @Parameter CatalogShape shape;
  @TempDir Path directory;
  private EventTable events;
  private WatchedTable watched;

  @Test
  void aColumnThatTurnsAllNullIsAnIncidentForAsLongAsItStaysSo() {
    watch("nulls: on").load(100, 5).load(100, 5);
    for (int hour = 0; hour < 25; hour++) {
      load(100, 100);
    }
    watched.commit(table -> events.compact(file -> true)).commit(table -> table.expire(1));
    load(100, 95).load(100, 5);

    assertThat(watched.story())
        .containsExactly("05-04T02:00 opened nulls", "05-05T04:00 recovered nulls");
    assertThat(watched.summary())
        .startsWith(
            "1 column that used to be filled arrived null in the last 100 rows: `email` (100%)");
  }

  @Test
  void smallLoadsAreJudgedTogether() {
    watch("nulls: on").load(200, 0).load(40, 40).load(40, 40);
    assertThat(watched.story()).isEmpty();

    load(40, 40);

    assertThat(watched.story()).containsExactly("05-04T03:00 opened nulls");
  }

  @Test
  void aColumnThatIsRarelyFilledOpensNothing() {
    watch("nulls: on").load(100, 100).load(100, 0).load(100, 97).load(100, 100);

    assertThat(watched.story()).isEmpty();
  }

  @Test
  void aColumnThatWasJustAddedOpensNothing() {
    watch("nulls: on").load(100, 0).load(100, 0);
    watched.commit(
        table -> table.updateSchema(schema -> schema.addColumn("phone", Types.StringType.get())));

    loadCounts(Map.of(4, 0L, 5, 100L));

    assertThat(report().shares()).containsOnly(entry("email", 0.0), entry("phone", 1.0));
    assertThat(watched.story()).isEmpty();
  }

  @Test
  void maxShareIsALimitForEachLoad() {
    watch("nulls: {columns: [email], max-share: 5%}").load(20, 1).load(20, 2).load(20, 0);

    assertThat(watched.story())
        .containsExactly("05-04T01:00 opened nulls", "05-04T02:00 recovered nulls");
    assertThat(watched.summary())
        .startsWith("more than 5% nulls in the last 20 rows: `email` (10%)");
    assertThat(report().shares()).containsOnlyKeys("email");
  }

  @Test
  void acceptedNullsStayQuiet() {
    watch("nulls: on").load(100, 0).load(100, 100);

    watched.accept();
    load(100, 100).load(100, 0).load(100, 100);

    assertThat(watched.story())
        .containsExactly("05-04T01:00 opened nulls", "05-04T02:00 accepted nulls");
  }

  @Test
  void rollingTheLoadBackEndsTheIncident() {
    watch("nulls: on").load(100, 0).load(100, 100);

    watched.commit(
        table ->
            table
                .iceberg()
                .manageSnapshots()
                .rollbackTo(table.iceberg().currentSnapshot().parentId())
                .commit());

    assertThat(watched.story())
        .containsExactly("05-04T01:00 opened nulls", "05-04T02:00 recovered nulls");
  }

  @Test
  void losingItsCountsIsNoRecovery() {
    watch("nulls: on").load(100, 0).load(100, 100);

    loadCounts(Map.of(1, 0L));

    assertThat(watched.story()).containsExactly("05-04T01:00 opened nulls");
    assertThat(report().unknownBecause())
        .contains("`write.metadata.metrics.column.email` to counts");
  }

  @Test
  void aColumnThatTheTableLacksIsUnknown() {
    watch("nulls: {columns: [mail]}").load(100, 0);

    assertThat(report().unknownBecause()).contains("no column `mail`", "Correct nulls.columns");
  }

  private NullsTest watch(String rule) {
    events = new EventTable(directory, spec -> spec, Map.of(), START);
    watched = new WatchedTable(shape, events.local, rule);
    return this;
  }

  private NullsTest load(int rows, int withoutEmail) {
    watched
        .commit(
            table ->
                events.append(
                    IntStream.range(0, rows)
                        .mapToObj(
                            number -> events.row(START, "eu", number < withoutEmail ? null : "e"))
                        .toArray(Row[]::new)))
        .minutes(60);
    return this;
  }

  /** A hundred rows, with null counts for those field ids alone. */
  private void loadCounts(Map<Integer, Long> nulls) {
    watched.commit(
        table ->
            table
                .iceberg()
                .newAppend()
                .appendFile(
                    DataFiles.builder(table.iceberg().spec())
                        .copy(table.dataFile(100))
                        .withMetrics(new Metrics(100L, null, null, nulls, null))
                        .build())
                .commit());
  }

  private NullsReport report() {
    return NullsReport.of(watched.status(), watched.details());
  }
}
