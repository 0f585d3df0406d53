package io.bergwatch.cli.wait;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.operate.ServiceClient;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.wait.Condition;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.Range;

/** Asks a service, which holds each request until the table is ready. */
record ServiceProbe(ServiceClient service, Condition condition) implements Probe {
  /** Below the idle timeouts of the usual proxies. */
  private static final Range<Duration> HOLD =
      Range.of(Duration.ofSeconds(1), Duration.ofSeconds(20));

  @Override
  public List<String> unmet(TableName table, Duration patience) {
    try {
      JsonNode answer =
          service.get(
              "tables/%s/wait?%s&timeout=%ss"
                  .formatted(
                      Text.urlEncode(table.toString()),
                      condition.query(),
                      HOLD.fit(patience).toSeconds()));
      return answer.path("ready").asBoolean()
          ? List.of()
          : List.of(
              answer
                  .path("waitingFor")
                  .valueStream()
                  .map(JsonNode::asText)
                  .collect(joining("; and ")));
    } catch (CommandFailure e) {
      // A restart of the service must not fail every pipeline.
      if (e.exitStatus() == ExitStatus.UNREADABLE) {
        return List.of("the service: " + e.getMessage());
      }
      throw e;
    }
  }

  @Override
  public Duration pause(TableName table) {
    return Duration.ofSeconds(1);
  }
}
