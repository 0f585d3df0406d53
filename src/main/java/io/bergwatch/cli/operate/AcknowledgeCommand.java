package io.bergwatch.cli.operate;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "acknowledge", description = "Say that someone is working on open incidents.")
public final class AcknowledgeCommand extends ActionCommand {
  @Override
  void act(Target target) {
    List<JsonNode> open = service.incidents("open", target);
    if (open.isEmpty()) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE,
          "No open incident matches " + target.text() + ". 'bergwatch incidents' lists them.");
    }
    for (JsonNode incident : open) {
      if (incident.hasNonNull("acknowledgedAt")) {
        print("Already acknowledged: " + describe(incident) + ".");
      } else {
        report(
            service.post("incidents/" + incident.path("id").asText() + "/acknowledge", body()),
            "Acknowledged " + describe(incident));
      }
    }
  }
}
