package io.bergwatch.evidence.report;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportQueryTest {
  private static final Instant NOW = Instant.parse("2026-03-15T23:30:00Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      by=TABLE                          | 2026-02-14T00:00:00Z | 2026-03-16T00:00:00Z
      month=last                        | 2026-02-01T00:00:00Z | 2026-03-01T00:00:00Z
      from=2026-03-01&to=2026-03-01     | 2026-03-01T00:00:00Z | 2026-03-02T00:00:00Z
      from=2026-03-10&zone=Europe/Paris | 2026-03-09T23:00:00Z | 2026-03-16T23:00:00Z
      to=2026-03-01T06:00:00+01:00      | 2026-01-30T05:00:00Z | 2026-03-01T05:00:00Z
      """)
  void aSpanIncludesItsLastDay(String typed, Instant from, Instant to) {
    assertThat(parse(typed))
        .extracting(ReportQuery::from, ReportQuery::to)
        .containsExactly(from, to);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      from=01/03/2026                  | is not a date or a time: write it as 2026-03-01
      from=2026-02-30                  | is not a date
      to=+999999999-12-31              | is not a date
      month=March                      | is not a month
      month=2026-02&from=2026-02-01    | Give either a month, or from and to
      from=2026-03-02&to=2026-03-01    | ends before it begins
      from=1999-01-01                  | longer than ten years
      zone=Mars                        | is not a time zone
      by=owner                         | is not team or table
      """)
  void aMistakeIsNamed(String typed, String message) {
    assertThatThrownBy(() -> parse(typed))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  private static ReportQuery parse(String typed) {
    return ReportQuery.parse(
        Stream.of(typed.split("&", -1))
            .map(pair -> pair.split("=", 2))
            .collect(toMap(pair -> pair[0], pair -> pair[1])),
        NOW);
  }
}
