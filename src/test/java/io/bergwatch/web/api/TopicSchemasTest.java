package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import io.bergwatch.Golden;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.kafka.Topic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicSchemasTest {
  @ParameterizedTest
  @ValueSource(strings = {"changes", "incidents"})
  void isPinnedAndDescribesTheRecordsOfEveryRelease(String topic, @TempDir Path folder)
      throws IOException {
    JsonNode published = TopicSchemas.BY_TOPIC.get(topic);
    Golden.assertMatches("topics/" + topic + ".schema.json", published.toPrettyString());
    List<String> records =
        new ArrayList<>(
            Files.readAllLines(Path.of("src/test/resources/stored/v1", topic + ".jsonl")));
    try (TestApi api = new TestApi(folder)) {
      api.create("sales/first", 0);
      api.poll();
      api.now = api.now.plusSeconds(1);
      LocalTable orders = api.create("sales/orders", 0);
      api.poll();
      orders.at(api.now).updateSchema(schema -> schema.deleteColumn("customer"));
      api.poll()
          .pipeline
          .records(Topic.valueOf(topic.toUpperCase(Locale.ROOT)))
          .forEach(record -> records.add(new String(record.value, UTF_8)));
    }

    Schema schema =
        SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
            .getSchema(published.toString());
    assertThat(records)
        .allSatisfy(
            record -> assertThat(schema.validate(record, InputFormat.JSON)).as(record).isEmpty());
    assertThat(schema.validate("{\"v\": 1}", InputFormat.JSON)).isNotEmpty();
  }
}
