package io.bergwatch.cli.operate;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.support.text.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "snooze", description = "Keep tables, or one incident, quiet for a time.")
public final class SnoozeCommand extends ActionCommand {
  @Option(
      names = {"--until", "--for"},
      paramLabel = "DURATION",
      description = "For how long, such as 4h; or a time with a zone.")
  private @Nullable String until;

  @Option(names = "--end", description = "End that snooze now.")
  private boolean end;

  @Override
  void act(Target target) {
    if (end && until != null) {
      throw new CommandFailure(ExitStatus.BAD_USAGE, "Give --until or --end, not both.");
    }
    if (target.isIncident()) {
      String route = "incidents/" + target.text() + "/snooze";
      ServiceClient.Reply reply =
          end ? service.delete(route) : service.post(route, bodyUntil(until));
      report(reply, (end ? "Ended the snooze of " : "Snoozed ") + describe(reply.body()));
      for (JsonNode snooze : reply.body().path("snoozes")) {
        print(
            "  held by %s until %s"
                .formatted(
                    snooze.path("pattern").asText("its own snooze"), endOf(snooze.path("until"))));
      }
    } else if (end) {
      report(
          service.delete("snoozes/" + Text.urlEncode(target.text())),
          "Ended the snooze of " + target.text());
    } else {
      reportPattern(
          service.post("snoozes", bodyUntil(until).put("pattern", target.text())), "Snoozed");
    }
  }
}
