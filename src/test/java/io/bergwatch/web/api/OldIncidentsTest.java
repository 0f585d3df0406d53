package io.bergwatch.web.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.evidence.store.Layouts;
import io.bergwatch.evidence.store.TestEvidence;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Incidents that only the evidence still has. */
class OldIncidentsTest {
  @TempDir Path folder;
  @AutoClose private TestApi api;
  private Incident open;

  @BeforeEach
  void keepOneFromLastYear() throws IOException {
    api = new TestApi(folder);
    api.create("sales/orders", 120);
    open = api.poll().incidentOf("lake.sales.orders");
    Incident old = open.withId("old").withOpenedAt(Instant.parse("2025-05-01T10:00:00Z"));
    Incident resolved =
        old.withResolvedAt(Instant.parse("2025-05-03T10:00:00Z"))
            .withResolution(Incident.Resolution.RECOVERED);
    TestEvidence.append(
        api.evidence,
        Layouts.INCIDENTS,
        List.of(
            Transition.opening(old.openedAt(), old),
            new Transition(
                Transition.Step.RESOLVED, resolved.resolvedAt(), resolved, old.routing(), null),
            Transition.opening(open.openedAt(), open)),
        api.now);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      status=all                              | open
      since=2025-01-01                        | open old
      since=2025-01-01&status=resolved        | old
      since=2025-05-02&until=2025-05-02       | old
      since=2025-05-04                        | open
      until=2025-04-30                        | ''
      since=2025-01-01&team=other             | ''
      id=old&status=all                       | old
      """)
  void aSpanListsThoseThatWereOpenInIt(String query, String expected) {
    assertThat(
            api
                .incidents
                .list(TestApi.query(query, IncidentQueries.PARAMETERS))
                .incidents()
                .stream()
                .map(
                    report ->
                        Json.MAPPER
                            .valueToTree(report)
                            .get("id")
                            .asText()
                            .replace(open.id(), "open"))
                .collect(joining(" ")))
        .isEqualTo(expected);
  }

  @Test
  void itsIdStillFindsIt() {
    assertThat(Json.write(api.incidents.find("old"))).contains("\"resolution\":\"recovered\"");
    assertThat(TestApi.error(() -> api.incidents.find("none"))).startsWith("404 no_such_incident");
  }
}
