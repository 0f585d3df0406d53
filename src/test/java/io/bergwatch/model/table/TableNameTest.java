package io.bergwatch.model.table;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableNameTest {
  @ParameterizedTest
  @ValueSource(strings = {"orders", "a.b", "`", "``.", "", " x ", "*", "выручка 🙂", ".", "a`b"})
  void anyPartSurvivesTheRoundTrip(String part) {
    TableName name = new TableName(part, List.of(part, "sales"), part);
    assertThat(TableName.parse(name.toString())).isEqualTo(name);
  }

  @Test
  void aDotInAPartIsBackQuoted() {
    assertThat(new TableName("lake", List.of("a.b"), "c")).hasToString("lake.`a.b`.c");
    assertThat(new TableName("lake", List.of("a", "b"), "c")).hasToString("lake.a.b.c");
  }

  @ParameterizedTest
  @CsvSource({
    "orders, catalog.namespace.table",
    "lake..orders, empty part",
    "lake., empty part",
    "lake.`a, stray back-quote",
    "lake.`a`b, stray back-quote"
  })
  void aMalformedNameIsRefusedWithTheRemedy(String text, String message) {
    assertThatThrownBy(() -> TableName.parse(text)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "**, lake.orders, true",
    "lake.**, lake.a.b.orders, true",
    "lake.*, lake.a.orders, false",
    "lake.*.orders, lake.`a.b`.orders, true",
    "lake.**.orders, lake.orders, true",
    "lake.a.tmp_*, lake.a.tmp_1, true",
    "lake.a.*_x*x, lake.a.b_x, false",
    "lake.a.`*`, lake.a.orders, false",
    "LAKE.**, lake.orders, false"
  })
  void patternsMatchPartByPart(String pattern, String name, boolean matches) {
    assertThat(TablePattern.parse(pattern).matches(TableName.parse(name))).isEqualTo(matches);
  }
}
