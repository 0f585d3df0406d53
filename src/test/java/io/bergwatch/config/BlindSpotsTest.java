package io.bergwatch.config;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlindSpotsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          notify: chat                                                    | ''
          team: sales                                                     | unheard_tables
          notify: []                                                      | ''
          notify: pager                                                   | unheard_tables
          notify: pager, severity: critical                               | ''
          notify: pager, freshness: {max-age: {warning: 1h, critical: 2h}} | ''
          notify: chat, poll-interval: 1s                                 | rate_limit_too_low
          notify: chat, poll-interval: 2s                                 | ''
          """)
  void findsTablesThatNobodyHearsOfAndARateLimitThatIsTooLow(String rule, String code) {
    Configuration configuration =
        TestConfiguration.of(
            """
            catalogs: {lake: {type: rest, requests-per-second: 5}}
            receivers:
              chat: {type: slack, url: 'http://127.0.0.1:9/never'}
              pager: {type: pagerduty, routing-key: some-key, min-severity: critical}
            rules: [{match: '**', %s}]
            """
                .formatted(rule));
    List<TableName> tables =
        IntStream.range(0, 10).mapToObj(n -> TableName.parse("lake.db.t" + n)).toList();

    assertThat(
            BlindSpots.find(
                    configuration, configuration.catalogs().get(0), tables, TableName::toString)
                .stream()
                .map(Warning::code)
                .collect(joining()))
        .isEqualTo(code);
  }
}
