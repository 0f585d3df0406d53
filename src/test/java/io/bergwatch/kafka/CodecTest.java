package io.bergwatch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.bergwatch.model.policy.Severity;
import io.bergwatch.support.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CodecTest {
  record Value(String name, Severity severity) {}

  private static final Codec.Migration RENAME =
      new Codec.Migration(false, value -> value.set("name", value.remove("title")));
  private static final Codec.Migration ADD_SEVERITY =
      new Codec.Migration(true, value -> value.put("severity", "info"));

  private final Codec<Value> codec =
      new Codec<>(Json.MAPPER, Value.class, false, RENAME, ADD_SEVERITY);

  @Test
  void aValueSaysWhichVersionAReaderNeedsAndWhichWroteIt() {
    assertThat(codec.encode(new Value("a", Severity.INFO)))
        .asString(UTF_8)
        .isEqualTo("{\"v\":2,\"w\":3,\"name\":\"a\",\"severity\":\"info\"}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'v':1,'title':'a'}",
        "{'v':2,'name':'a'}",
        "{'v':2,'w':3,'name':'a','severity':'info'}",
        "{'v':2,'w':9,'name':'a','severity':'info','more':{}}"
      })
  void earlierVersionsAreMigratedAndCompatibleLaterOnesRead(String json) {
    assertThat(decode(json)).isEqualTo(new Value("a", Severity.INFO));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{'v':4}", "{'v':2,'w':4,'name':{}}", "{'v':3,'name':'a','severity':'fatal'}"})
  void whatOnlyALaterReleaseCanReadIsNeverTakenForMalformed(String json) {
    assertThatThrownBy(() -> decode(json))
        .isInstanceOf(LaterFormatException.class)
        .hasMessageContaining("upgrade this replica");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "[]", "{'name':'hunter2'}", "{'v':0}", "{'v':3}", "{'v':3,'name':'hunter2"})
  void anythingElseIsMalformedAndNotQuoted(String json) {
    assertThatThrownBy(() -> decode(json))
        .isInstanceOf(MalformedRecordException.class)
        .hasMessageNotContaining("hunter2");
  }

  private Value decode(String json) {
    return codec.decode(json.replace('\'', '"').getBytes(UTF_8));
  }
}
