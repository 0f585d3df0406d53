package io.bergwatch.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.incident.Transition;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Schedules and maintenance windows, from the rule as it is typed to the incident. Times are UTC.
 */
class DeadlineTest {
  private static final String WEEKDAYS =
      "freshness: {due: '0 7 * * MON-FRI', zone: Europe/London, within: 6h}";

  private static String firstPage(String rule, String loadedAt) {
    List<Transition> pages =
        new Timeline("lake.t", rule, loadedAt).read().at("2029-01-01T00:00").transitions();
    return pages.get(0).at().toString().substring(0, 16);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a load in time lasts until tomorrow, 2026-03-02T06:30, 2026-03-03T07:00",
    "so does one just as the span begins, 2026-03-02T01:00, 2026-03-03T07:00",
    "one before the span is too early,    2026-03-02T00:59, 2026-03-02T07:00",
    "Friday's lasts through the weekend,  2026-03-06T06:30, 2026-03-09T07:00",
    "Sunday's does not serve Monday,      2026-03-08T12:00, 2026-03-09T07:00",
    "summer time begins,                  2026-03-27T06:30, 2026-03-30T06:00",
    "summer time ends,                    2026-10-23T05:30, 2026-10-26T07:00",
  })
  void weekdaysAtSevenInLondon(String name, String loadedAt, String pagedAt) {
    assertThat(firstPage(WEEKDAYS, loadedAt)).isEqualTo(pagedAt);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "a day of 23 hours,            0 7 * * *,     Europe/London,    2026-03-28T06:30, 2026-03-29T06:00",
    "a day of 25 hours,            0 7 * * *,     Europe/London,    2026-10-24T06:30, 2026-10-26T07:00",
    "a time that is left out,      30 2 * * *,    America/New_York, 2026-03-07T07:00, 2026-03-08T07:30",
    "a time that is repeated,      30 1 * * *,    America/New_York, 2026-10-31T05:00, 2026-11-01T05:30",
    "the end of February,          0 18 L * *,    UTC,              2026-01-31T12:00, 2026-02-28T18:00",
    "a leap day,                   0 18 L * *,    UTC,              2028-01-31T12:00, 2028-02-29T18:00",
    "the last weekday of a month,  0 18 LW * *,   UTC,              2026-04-30T12:00, 2026-05-29T18:00",
    "the 31st skips short months,  0 18 31 * *,   UTC,              2026-03-31T12:00, 2026-05-31T18:00",
    "the first Monday,             0 9 * * MON#1, UTC,              2026-03-02T08:00, 2026-04-06T09:00",
    "the last Friday,              0 9 * * 5L,    UTC,              2026-02-27T08:00, 2026-03-27T09:00",
    "a new year east of UTC,       @monthly,      Asia/Kolkata,     2026-11-30T18:00, 2026-12-31T18:30",
  })
  void withoutASpanOneLoadServesOneDeadline(
      String name, String cron, String zone, String loadedAt, String pagedAt) {
    assertThat(firstPage("freshness: {due: '%s', zone: %s}".formatted(cron, zone), loadedAt))
        .isEqualTo(pagedAt);
  }

  @Test
  void skippedDatesAreLocalOnes() {
    String easter = WEEKDAYS.replace("}", ", skip: [2026-04-06, 2026-04-03]}");
    String sydney = "freshness: {due: '0 7 * * *', zone: Australia/Sydney, skip: 2026-12-25}";

    assertThat(firstPage(easter, "2026-04-02T05:00")).isEqualTo("2026-04-07T06:00");
    assertThat(firstPage(sydney, "2026-12-23T19:00")).isEqualTo("2026-12-25T20:00");
  }

  @Test
  void aLateLoadResolvesAndAMissedDeadlineEscalates() {
    Timeline table =
        new Timeline("lake.t", WEEKDAYS.replace("}", ", critical-after: 2h}"), "00:00").read();

    assertThat(table.at("09:30").load().at("2026-03-03T08:00").story())
        .containsExactly(
            "07:00 opened stale warning",
            "09:00 updated stale critical",
            "09:30 resolved stale recovered",
            "2026-03-03T07:00 opened stale warning");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {from: 2026-03-02T06:30, until: 2026-03-02T09:00}                          | 2026-03-02T09:00
          {from: 2026-03-02 07:30, until: 2026-03-02 10:00, zone: Europe/Berlin}     | 2026-03-02T09:00
          {from: 2026-03-02T07:01, until: 2026-03-02T09:00}                          | 2026-03-02T07:00
          {cron: '0 22 * * SUN', duration: 10h}                                      | 2026-03-02T08:00
          {cron: '0 22 * * SUN', duration: 10h, skip: 2026-03-01}                    | 2026-03-02T07:00
          [{cron: '0 6 * * *', duration: 2h}, {cron: '0 8 * * *', duration: 30m}]    | 2026-03-02T08:30
          """)
  void nothingOpensInAMaintenanceWindow(String windows, String pagedAt) {
    assertThat(firstPage("freshness: {max-age: 1h}\nmaintenance: " + windows, "06:00"))
        .isEqualTo(pagedAt);
  }

  @Test
  void aWindowHoldsBackAnEscalationButNotAResolution() {
    String rule =
        "freshness: {max-age: {warning: 1h, critical: 2h}}\nmaintenance: {cron: '30 7 * * *', duration: 2h}";

    assertThat(new Timeline("lake.t", rule, "06:00").read().at("10:00").story())
        .containsExactly("07:00 opened stale warning", "09:30 updated stale critical");
    assertThat(new Timeline("lake.t", rule, "06:00").read().at("09:00").load().at("09:45").story())
        .containsExactly("07:00 opened stale warning", "09:00 resolved stale recovered");
  }
}
