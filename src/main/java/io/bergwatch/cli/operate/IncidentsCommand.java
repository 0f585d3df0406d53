package io.bergwatch.cli.operate;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "incidents", description = "List the incidents of a running service.")
public final class IncidentsCommand implements Callable<Integer> {
  @Mixin private ServiceClient service = new ServiceClient();

  @Parameters(
      arity = "0..1",
      paramLabel = "PATTERN",
      description = "Only of these tables, or with this id.")
  private String pattern = "**";

  @Option(
      names = "--status",
      paramLabel = "open|resolved|all",
      description = "Which to list (open).")
  private String status = "open";

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() {
    List<JsonNode> incidents = service.incidents(status, new Target(pattern));
    PrintWriter out = requireNonNull(command).commandLine().getOut();
    if (json) {
      out.println(Json.write(Map.of("incidents", incidents)));
    } else if (incidents.isEmpty()) {
      out.println("No incidents.");
    } else {
      table(incidents).print(out);
    }
    return ExitStatus.OK;
  }

  private static TextTable table(List<JsonNode> incidents) {
    TextTable table =
        new TextTable("ID", "STATE", "SEVERITY", "KIND", "TABLE", "OPENED", "SUMMARY");
    for (JsonNode incident : incidents) {
      table.row(
          incident.path("id").asText(),
          incident.path("state").asText(),
          incident.path("severity").asText(),
          incident.path("kind").asText(),
          Target.subjectOf(incident),
          Text.time(Instant.parse(incident.path("openedAt").asText())),
          incident.path("summary").asText());
    }
    return table;
  }
}
