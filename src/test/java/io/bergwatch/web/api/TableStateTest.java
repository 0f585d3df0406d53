package io.bergwatch.web.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.config.TestConfiguration;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.TableState;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.web.page.TablePage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The state, the counts and the advice that the API gives for tables with findings. */
class TableStateTest {
  private static final String WINDOW =
      "maintenance: [{from: 2000-01-01T00:00, until: 2999-01-01T00:00}]";

  @TempDir Path folder;
  @AutoClose private TestApi api;

  private void watch(String rule) throws IOException {
    api = new TestApi(folder, "- {match: '**', " + rule + "}");
  }

  private TableProfile uniform(String name, String rule) throws IOException {
    watch(rule);
    api.copyUniform(name, "t");
    api.now = Instant.parse("2030-01-01T00:00:00Z");
    return api.poll().profile("lake.t");
  }

  private static List<String> findings(TableProfile table) {
    return table.summary().findings().stream().map(finding -> finding.kind().code()).toList();
  }

  @ParameterizedTest
  @CsvSource({
    "1d, 1d, stale, stale uniform_lag",
    "1d, 3650d, stale, stale",
    "3650d, 1d, uniform_lag, uniform_lag"
  })
  void aWindowHoldsBackIncidentsButChangesNoState(
      String maxAge, String maxLag, String state, String kinds) throws IOException {
    TableProfile table =
        uniform(
            "behind-3",
            "freshness: {max-age: %s}, uniform: {max-lag: %s}, %s"
                .formatted(maxAge, maxLag, WINDOW));

    assertThat(table.summary().state().code()).isEqualTo(state);
    assertThat(findings(table)).containsExactly(kinds.split(" "));
    assertThat(table.incidents()).isEmpty();
  }

  @Test
  void aTableIsCountedAndFoundUnderEachOfItsFindings() throws IOException {
    watch("freshness: {max-age: 1h}");
    api.copyUniform("behind-3", "lagging");
    LocalTable drifted = api.create("drifted", 600);
    api.poll();
    drifted.at(api.now).updateSchema(schema -> schema.deleteColumn("customer"));
    api.now = Instant.parse("2030-01-01T00:00:00Z");
    api.poll();

    for (String state : List.of("schema_drift", "uniform_lag")) {
      TableList list = api.tables.list(TestApi.query("state=" + state, TableQueries.PARAMETERS));
      assertThat(list.tables()).extracting(table -> table.state().code()).containsExactly("stale");
      assertThat(list.states())
          .containsEntry(new TableState(state), 1)
          .containsEntry(new TableState("stale"), 2);
      assertThat(list.matching()).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "data, 1, no new data for 10 h, 'still commits, but no rows'",
    "data, 90, no new data for 10 h, has stopped committing",
    "commit, 90, no commit for 1 h 30 min, has stopped committing"
  })
  void theAdviceGoesByWhetherTheWriterIsInTime(
      String clock, int emptyCommitMinutesAgo, String summary, String advice) throws IOException {
    watch("freshness: {max-age: 1h, clock: " + clock + "}");
    api.create("t", 600).at(api.now.minusSeconds(60L * emptyCommitMinutesAgo)).commitNothing();

    TableProfile table = api.poll().profile("lake.t");

    assertThat(table.summary().summary()).startsWithIgnoringCase(summary);
    assertThat(table.remedy()).contains(advice);
  }

  @Test
  void theAdviceChangesWhenTheEmptyCommitsStopToo() throws IOException {
    watch("freshness: {max-age: 1h}");
    api.create("t", 600).at(api.now).commitNothing();
    api.poll().now = api.now.plusSeconds(3_600);

    assertThat(api.poll().profile("lake.t").remedy()).contains("has stopped committing");
  }

  @ParameterizedTest
  @CsvSource({
    "turned-off, on, UniForm was turned off",
    "behind-3, off, look at the UniForm conversion"
  })
  void theWriterIsNotBlamedForDataThatIsOnlyInDelta(String name, String uniform, String advice)
      throws IOException {
    watch("freshness: {max-age: 1h}, uniform: " + uniform);
    api.copyUniform(name, "t");
    api.now = Instant.parse("2030-01-01T00:00:00Z");
    Instant inDelta = api.poll().profile("lake.t").deltaActivity().lastData().at();
    // Delta's data is an hour old to the millisecond, and what Iceberg has is older.
    api.now = inDelta.plusSeconds(3_599);
    api.copyUniform(name, "u");

    TableProfile table = api.poll().profile("lake.u");

    assertThat(findings(table)).containsExactly("stale");
    assertThat(table.remedy()).contains(advice);
  }

  @Test
  void inAHoldDownThereIsNothingToDo() throws IOException {
    watch("freshness: {max-age: 1h}, hold-down: 30m");
    LocalTable table = api.create("t", 600);
    api.poll();
    table.at(api.now).append(1);

    TableProfile recovered = api.poll().profile("lake.t");

    assertThat(recovered.summary().state().code()).isEqualTo("stale");
    assertThat(recovered.summary().summary()).startsWith("It recovered");
    assertThat(recovered.remedy()).startsWith("Nothing to do");
    assertThat(findings(recovered)).isEmpty();
  }

  @Test
  void aLaggingTableShowsWhatItsWriterHasDoneInDelta() throws IOException {
    TableProfile table = uniform("behind-3", "team: data");

    TablePage page = TablePage.of(table, io.bergwatch.web.page.Timeline.Range.AUTO, api.now);

    assertThat(page.commitsSinceData()).isEqualTo(3);
    assertThat(page.writerLastSeen())
        .isEqualTo(table.summary().uniform().lastDataChange())
        .isAfter(table.summary().freshness().lastCommit());
  }

  @Test
  void aDriftIncidentDatesFromTheOldestChangeThatStillStands() throws IOException {
    watch("maintenance: [{from: 2026-03-02T00:00, until: 2026-03-02T09:00}]");
    LocalTable table = api.create("t", 10);
    api.poll();
    table
        .at(TestApi.START.plusSeconds(60))
        .updateSchema(schema -> schema.renameColumn("id", "key"));
    table
        .at(TestApi.START.plusSeconds(120))
        .updateSchema(schema -> schema.deleteColumn("customer"));
    table
        .at(TestApi.START.plusSeconds(180))
        .updateSchema(schema -> schema.renameColumn("key", "id"));
    api.now = TestApi.START.plusSeconds(600);
    api.poll().now = TestApi.START.plusSeconds(4 * 3_600);

    assertThat(api.poll().incidentOf("lake.t").since()).isEqualTo(TestApi.START.plusSeconds(120));
  }

  @Test
  void aSecretInALocationIsMaskedInEveryReplyAndIncident() throws IOException {
    String secret = Secrets.register("s3cret-in-a-path");
    api = new TestApi(folder.resolve(secret));
    api.create("t", 10);
    String profile = Json.write(api.poll().profile("lake.t").summary());
    TableStatus status = api.pipeline.status(TableName.parse("lake.t"));

    api.pipeline.send(
        new Event.NotFound(
            Poll.of(
                status.table(),
                status.revision(),
                api.now,
                api.now,
                TestConfiguration.policy("dropped: {after: 0s}"))));

    assertThat(List.of(profile, Json.write(api.pipeline.transitions())))
        .allSatisfy(
            json -> assertThat(json).contains("[redacted]/lake/t/metadata").doesNotContain(secret));
  }
}
