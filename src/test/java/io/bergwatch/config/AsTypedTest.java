package io.bergwatch.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.schema.DriftRule;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The sample, saved and spelled in other ways, means the same. */
class AsTypedTest {
  private static final String SAMPLE = Sample.text();

  private static void assertSameMeaning(byte[] variant) {
    assertThat(variant).isNotEqualTo(SAMPLE.getBytes(UTF_8));
    assertThat(Sample.meaning(variant)).isEqualTo(Sample.meaning(SAMPLE.getBytes(UTF_8)));
  }

  static Stream<Named<byte[]>> savings() {
    String windows = "\uFEFF" + SAMPLE.replace("\n", "\r\n");
    return Stream.of(
        Named.of("CRLF", SAMPLE.replace("\n", "\r\n").getBytes(UTF_8)),
        Named.of("CR", SAMPLE.replace("\n", "\r").getBytes(UTF_8)),
        Named.of("a BOM and CRLF", windows.getBytes(UTF_8)),
        Named.of("UTF-16 from PowerShell", windows.getBytes(UTF_16LE)),
        Named.of("big-endian UTF-16", SAMPLE.getBytes(UTF_16)),
        Named.of("a comment in Latin-1", ("# für Jörg\n" + SAMPLE).getBytes(ISO_8859_1)),
        Named.of("no last newline", SAMPLE.strip().getBytes(UTF_8)),
        Named.of("spaces at the ends of lines", SAMPLE.replace("\n", "  \n").getBytes(UTF_8)),
        Named.of("tabs at the ends of lines", SAMPLE.replace("\n", "\t\n").getBytes(UTF_8)),
        Named.of("a tab after each colon", SAMPLE.replace(": ", ":\t").getBytes(UTF_8)),
        Named.of(
            "no-break spaces from a web page", SAMPLE.replace(": ", ":\u00A0").getBytes(UTF_8)),
        Named.of(
            "indents of no-break spaces",
            SAMPLE.replaceAll("(?m)(?<=^ {0,20}) ", "\u00A0").getBytes(UTF_8)),
        Named.of("a key for anchors", ("x-defaults: &all {team: a}\n" + SAMPLE).getBytes(UTF_8)),
        Named.of("document markers", ("---\n" + SAMPLE + "---\n").getBytes(UTF_8)),
        Named.of("indented as a whole", SAMPLE.indent(4).getBytes(UTF_8)));
  }

  @ParameterizedTest
  @MethodSource("savings")
  void howeverItIsSaved(byte[] variant) {
    assertSameMeaning(variant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          90m                    | 1h30m
          90m                    | 1h 30m
          90m                    | 1.5h
          90m                    | 1 hour and 30 minutes
          90m                    | 90 MIN
          critical: 2h           | critical: 2 hours
          critical: 2h           | critical: PT2H
          critical: 2h           | critical: pt120m
          24h                    | P1D
          24h                    | "1 day"
          type: rest             | type: REST
          type: pagerduty        | type: PagerDuty
          severity: info         | severity: INFO
          clock: commit          | clock: Commit
          [type_widened]         | Type-Widened
          Europe/London          | europe/london
          0 7 * * MON-FRI        | 0  7 * * mon-fri
          freshness: off         | freshness: False
          drift: off             | drift: {enabled: No}
          [chat]                 | chat
          [chat, pager]          | [pager, chat, pager]
          2026-12-25, 2026-12-28 | 2026-12-28, "2026-12-25"
          example.com   #        | example.com/ #
          """)
  void howeverItIsSpelled(String written, String typed) {
    assertSameMeaning(SAMPLE.replace(written, typed).getBytes(UTF_8));
  }

  @Test
  void anchorsAndMergeKeysShareSettings() {
    Configuration read =
        TestConfiguration.of(
            """
            rules:
              - &base {match: a.*, team: data, severity: critical}
              - <<: *base
                match: b.*
                team: other
            """);

    Alerting merged = read.policyFor(TableName.parse("b.t")).alerting();
    assertThat(List.of(merged.team(), merged.severity()))
        .containsExactly("other", Severity.CRITICAL);
  }

  @ParameterizedTest
  @ValueSource(strings = {"007", "1.10", "no", "1e3", "12:30"})
  void textThatLooksLikeSomethingElseStaysAsItWasTyped(String branch) {
    assertThat(TestConfiguration.policy("branch: " + branch).branch()).isEqualTo(branch);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          drift:;  ignore: old_a, old_b          | drift: {ignore: [old_a, old_b]}
          drift: {ignore: "old_a,old_b,"}        | drift: {ignore: [old_a, old_b]}
          drift:;  harmless: dropped, renamed    | drift: {harmless: [dropped, renamed]}
          notify: ops, chat                      | notify: [ops, chat]
          freshness:;  max-age: auto;  skip: 2026-12-25, 2026-12-28 | freshness: {max-age: auto, skip: [2026-12-25, 2026-12-28]}
          freshness: {max-age: auto, zone: "UTC+5:30"} | freshness: {max-age: auto, zone: "UTC+05:30"}
          freshness: {max-age: auto, zone: gmt -8}     | freshness: {max-age: auto, zone: "GMT-08:00"}
          volume: {load-factor: 3.0}             | volume: on
          """)
  void aRuleMeansTheSameAsItsCleanForm(String typed, String clean) {
    assertThat(TestConfiguration.policy(typed.replace(';', '\n')))
        .isEqualTo(TestConfiguration.policy(clean));
  }

  @Test
  void aCommaInBracketsOrBackQuotesSeparatesNothing() {
    Configuration read =
        TestConfiguration.of("rules:\n- match: a.`b,c`, d.*\n  drift: {ignore: ['x, y']}");

    for (String table : List.of("a.b,c", "d.e")) {
      assertThat(DriftRule.of(read.policyFor(TableName.parse(table))).ignore())
          .containsExactly("x, y");
    }
  }

  @Test
  void aReceiversListsNeedNoBracketsAndItsOtherValuesKeepTheirCommas() {
    String entry =
        "\n    type: alertmanager\n    url: http://a/x, http://b\n    headers: {Accept: 'a, b'}";

    assertThat(TestConfiguration.receiver(entry).values())
        .containsEntry("url", List.of("http://a/x", "http://b"))
        .containsEntry("headers.Accept", List.of("a, b"));
    assertThat(
            TestConfiguration.receiver("{type: slack, url: 'http://a/x,y', group-by: 'team, kind'}")
                .values())
        .containsEntry("url", List.of("http://a/x,y"))
        .containsEntry("group-by", List.of("team", "kind"));
  }
}
