package io.bergwatch.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bergwatch.support.yaml.ConfigurationException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each mistake gives one line with its place, its cause and its remedy. */
class RefusalTest {

  /**
   * In a case, {@code ;} begins a new line, and {@code RULE} stands for the two that begin a rule.
   */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          pol-interval: 30s                          | 1 | unknown key 'pol-interval': did you mean 'poll-interval'?
          pollInterval: 30s                          | 1 | did you mean 'poll-interval'?
          RULE freshness:;      max_age: 1h          | 4 | did you mean 'max-age'?
          RULE max-age: 1h                           | 3 | put it under freshness
          RULE colour: red                           | 3 | use one of branch,
          RULE freshness: {max-age: 90}              | 3 | '90' has no unit: write 90s, 90m or 90h
          RULE freshness: {max-age: 1M}              | 3 | minutes or months
          RULE freshness: {max-age: 1 month}         | 3 | use ms, s, m, h, d or w
          RULE freshness: {max-age: -1h}             | 3 | is not a duration
          RULE freshness: {max-age: '1,5h'}          | 3 | is not a duration
          RULE freshness: {max-age: 99999d}          | 3 | give at most 3650d
          RULE freshness: 1h                         | 3 | freshness takes off, or keys
          RULE freshness: {within: 6h}               | 2 | add due, or use max-age
          ```yaml;rules: []                          | 1 | remove the ``` lines
          poll-interval: 0s                          | 1 | give at least 1ms
          poll-interval:                             | 1 | has no value
          RULE team: a;    team: b                   | 4 | team is given twice, first on line 3
          rules: [];rules: []                        | 2 | rules is given twice, first on line 1
          RULE <<: {team: a};    severity: info;    severity: info | 5 | severity is given twice
          RULE notify: [chat]                        | 3 | no receiver is named 'chat': add it under receivers
          RULE notify: caht;receivers: {chat: HOOK}} | 3 | did you mean 'chat'?
          RULE severity: urgent                      | 3 | use one of critical, info, warning
          RULE drift: {breaking: [droped]}           | 3 | did you mean 'dropped'?
          RULE drift: {breaking: added, harmless: added} | 2 | both breaking and harmless
          RULE freshness: {max-age: 1h, due: '@daily'}   | 3 | exclude each other
          RULE freshness: {max-age: {warning: 2h, critical: 1h}} | 3 | critical must be longer
          RULE freshness: {due: '0 0 7 * * ?'}       | 3 | as in "0 7 * * MON-FRI"
          RULE freshness: {due: '@daily', zone: Europe/Londn} | 3 | did you mean 'Europe/London'?
          RULE freshness: {due: '@daily', skip: 01/02/2026}   | 3 | write it as 2026-12-25
          RULE maintenance: {from: 2026-03-02T10:00, until: 2026-03-02T09:00} | 3 | until must be later
          RULE maintenance: {cron: '@daily'}         | 3 | duration is missing
          RULE runbook: javascript:alert(1)          | 3 | begins with https://
          RULE team: ${env:TEAM}                     | 3 | is published with incidents
          rules:;  - team: a                         | 2 | match is missing
          rules:;  - match: **.orders                | 2 | put quotes around
          rules:;  - match: “lake.**”                | 2 | curly quotes
          rules:;  - match: lake..orders             | 2 | remove the extra dot
          rules:;  - match: ['lake.a.*, lake.b.*']   | 2 | as a list
          rules:;  - match: "lake.**;    team: a     | 2 | close the quote
          rules:;\t- match: a.b                      | 2 | not tabs
          rules: [];---;rules: []                    | 3 | a second YAML document
          api: {token: ${env:A}}                     | 1 | put quotes around a reference
          api:;  token: ${env:UNSET}                 | 2 | UNSET is empty or not set
          api:;  token: ${TOKEN}                     | 2 | ${env:NAME}
          api:;  token: ${file:absent}               | 2 | absent does not exist
          api: {protect-reads: on}                   | 1 | token is missing
          catalogs:;  lake: {type: glu}              | 2 | did you mean 'glue'?
          catalogs:;  lake: {type: rest, include: sales.*} | 2 | as in lake.sales.*
          catalogs: &loop {lake: *loop}              | 1 | inside the value that it names
          a: &a {<<: *a}                             | 1 | inside the value that it names
          RULE notify: chat, pager                   | 3 | no receiver is named 'chat'
          RULE drift: {ignore: old_a, old_b}         | 3 | a comma ends the value of 'ignore': put [ ] around a list
          RULE freshness: {due: 0 7,19 * * *}        | 3 | a comma ends the value of 'due'
          RULE freshness: {due: '@daily', zone: }    | 3 | zone has no value
          RULE freshness: {due: '@daily', zone: EST} | 3 | name a region, such as America/New_York
          RULE freshness: {due: '@daily', zone: ist} | 3 | such as Asia/Kolkata
          RULE freshness: {due: '@daily', zone: Sao Paulo} | 3 | did you mean 'America/Sao_Paulo'?
          RULE volume: {load-factor: 1}              | 3 | a number above 1
          catalogs:;  lake:;    type: rest;    exlude: [lake.a.*] | 4 | did you mean 'exclude'?
          receivers:;  my hook: HOOK}                | 2 | rename it
          receivers:;  a: {type: slack}              | 2 | url is missing
          receivers:;  a: {type: slack, url: hooks.example.com/x} | 2 | write it as https://host/path
          receivers:;  a: HOOK,;    secrett: x}      | 3 | did you mean 'secret'?
          receivers:;  a: HOOK,;    secret: 'not base64!'} | 3 | whsec_ and a key in base64
          receivers:;  a: HOOK,;    headers: {Host: x}}    | 3 | this header cannot be sent
          receivers:;  a: HOOK,;    min-severity: high}    | 3 | use one of critical, info, warning
          """)
  void namesTheLineAndTheRemedy(String file, int line, String remedy) {
    String yaml =
        file.replace("RULE ", "rules:;  - match: '**';    ")
            .replace("HOOK", "{type: webhook, url: 'http://127.0.0.1:9/never'")
            .replace(';', '\n');

    assertThatThrownBy(() -> TestConfiguration.of(yaml))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageStartingWith("bergwatch.yaml:" + line + ": ")
        .hasMessageContaining(remedy);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "api:\n  token: \"hunter2-XYZ",
        "api: {token:hunter2-XYZ}",
        "api:\n  token: hunter2-XYZ: more",
        "api:\n  token: !hunter2-XYZ",
        "api:\n  token: *hunter2-XYZ",
        "receivers:\n  a: {type: slack, url: 'https://example.com/hunter2-XYZ x'}",
        "receivers:\n  a: {type: webhook, url: 'https://example.com', secret: hunter2-XYZ}",
        "receivers:\n  a: {type: webhook, url: 'https://example.com', headers: {A: \"hunter2-XYZ\\nb\"}}",
      })
  void neverRepeatsASecret(String yaml) {
    assertThatThrownBy(() -> TestConfiguration.of(yaml))
        .isInstanceOf(ConfigurationException.class)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }

  @Test
  void aSampleThatIsCutOrMisindentedAnywhereIsReadOrRefusedButNeverCrashes() {
    String sample = Sample.text();
    int refused = 0;
    for (int cut = 0; cut < sample.length(); cut += 11) {
      for (String damaged :
          List.of(sample.substring(0, cut), sample.substring(0, cut) + sample.substring(cut + 1))) {
        try {
          TestConfiguration.of(damaged.getBytes(UTF_8), Flags.NONE, Sample.ENVIRONMENT);
        } catch (ConfigurationException e) {
          assertThat(e).hasMessageMatching("bergwatch.yaml:\\d+: .+");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(50);
  }

  @Test
  void refusesAliasesThatMultiply() {
    StringBuilder yaml = new StringBuilder("x-0: &a0 {a: 1, b: 2}\n");
    for (int level = 1; level < 30; level++) {
      yaml.append("x-%1$d: &a%1$d {a: *a%2$d, b: *a%2$d, c: *a%2$d}\n".formatted(level, level - 1));
    }
    yaml.append("catalogs: {lake: {type: rest, nested: *a29}}");

    assertThatThrownBy(() -> TestConfiguration.of(yaml.toString()))
        .hasMessageMatching("bergwatch.yaml:\\d+: .* over a million values.*");
  }
}
