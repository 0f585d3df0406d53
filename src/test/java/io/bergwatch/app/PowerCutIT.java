package io.bergwatch.app;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Product;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.pipeline.notify.Inbox;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIf;
import org.junit.jupiter.api.io.TempDir;

/** The packaged product after {@code kill -9}, with the damage that a power cut can do. */
class PowerCutIT {
  @TempDir Path folder;
  @AutoClose private final Inbox hook = new Inbox();

  @Test
  @DisabledIf("io.bergwatch.kafka.TestBroker#inContainer")
  void receiversEndUpWithExactlyTheOpenIncidents() throws IOException {
    Map<String, LocalTable> tables =
        Stream.of("old", "cut", "forgotten")
            .collect(
                toMap(
                    name -> name,
                    name -> LocalTable.create(folder.resolve("lake/" + name)).append(1)));
    try (Product product =
        Product.in(folder)
            .serve(
                folder.resolve("lake").toString(),
                "--poll-interval",
                "300ms",
                "--partitions",
                "1",
                "--webhook",
                hook.url())) {
      Path kafka = product.dataDirectory().resolve("kafka");
      Path incidents = kafka.resolve("bergwatch.incidents-0/00000000000000000000.log");
      Path changelog =
          kafka.resolve("bergwatch.topology-state-changelog-0/00000000000000000000.log");
      product.eventually(() -> assertThat(product.samples("bergwatch_table_up")).hasSize(3));
      breakSchema(product, tables.get("old"), 1);
      long changelogSize = Files.size(changelog);
      breakSchema(product, tables.get("forgotten"), 2);
      long incidentsSize = Files.size(incidents);
      breakSchema(product, tables.get("cut"), 3);

      product.kill();
      truncate(incidents, incidentsSize - 20);
      truncate(changelog, changelogSize);
      Files.write(kafka.resolve("replication-offset-checkpoint"), new byte[200]);
      tables
          .get("forgotten")
          .updateSchema(schema -> schema.addColumn("note", Types.StringType.get()));
      tables.get("cut").append(1);
      product.start().awaitReady();

      product.eventually(
          () ->
              assertThat(product.output())
                  .contains(
                      "is rebuilt from the logs",
                      "That transaction is aborted",
                      "has lost its latest records",
                      "that Kafka has lost"));
      product.eventually(
          () ->
              assertThat(openAtReceiver())
                  .hasSize(3)
                  .isEqualTo(Set.copyOf(product.json("/api/v1/incidents").findValuesAsText("id"))));
      assertThat(hook.accepted())
          .filteredOn(request -> request.body().contains("lake.old"))
          .hasSize(1);
    }
  }

  private void breakSchema(Product product, LocalTable table, int sentAfterwards) {
    table.updateSchema(schema -> schema.deleteColumn("customer"));
    product.eventually(
        () ->
            assertThat(product.json("/api/v1/incidents").findValuesAsText("state"))
                .filteredOn("sent"::equals)
                .hasSize(sentAfterwards));
  }

  private Set<String> openAtReceiver() {
    Map<String, String> states = new HashMap<>();
    hook.accepted()
        .forEach(
            request ->
                states.put(
                    request.json().at("/data/id").asText(),
                    request.json().at("/data/state").asText()));
    states.values().removeIf("resolved"::equals);
    return states.keySet();
  }

  private static void truncate(Path file, long size) throws IOException {
    try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
      channel.truncate(size);
    }
  }
}
