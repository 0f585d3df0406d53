package io.bergwatch.cli.operate;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.support.text.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "accept",
    description = "Take schema changes, drops, renames or volumes as intended.")
public final class AcceptCommand extends ActionCommand {
  @Option(
      names = "--kind",
      paramLabel = "KIND",
      description = "Only this kind, such as schema_drift.")
  private @Nullable String kind;

  @Option(names = "--dry-run", description = "Only list what would be accepted.")
  private boolean dryRun;

  @Override
  void act(Target target) {
    if (target.isIncident()) {
      acceptIncident("incidents/" + target.text());
    } else if (dryRun) {
      String query =
          "?pattern="
              + Text.urlEncode(target.text())
              + "&kind="
              + Text.urlEncode(requireNonNullElse(kind, ""));
      print("Would accept " + list(service.get("unaccepted" + query)) + ".");
    } else {
      ServiceClient.Reply reply =
          service.post("unaccepted/accept", body().put("pattern", target.text()).put("kind", kind));
      report(reply, "Accepted " + list(reply.body()));
    }
  }

  private void acceptIncident(String route) {
    if (dryRun) {
      print("Would accept " + describe(service.get(route)) + ".");
    } else {
      ServiceClient.Reply reply = service.post(route + "/accept", body());
      report(reply, "Accepted " + describe(reply.body()));
    }
  }

  /** Prints the changes, and returns how many there are. */
  private String list(JsonNode unaccepted) {
    for (JsonNode change : unaccepted.path("changes")) {
      print(change.path("table").asText() + ": " + change.at("/finding/summary").asText());
    }
    return Text.count(unaccepted.path("total").asInt(), "change");
  }
}
