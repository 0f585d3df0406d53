package io.bergwatch.cli.operate;

import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.support.text.Text;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "expect",
    description = "Announce a schema change, drop or rename, so that it opens no incident.")
public final class ExpectCommand extends ActionCommand {
  @Option(
      names = {"--until", "--for"},
      paramLabel = "DURATION",
      description = "For how long, such as 2h; or a time with a zone.")
  private @Nullable String until;

  @Option(names = "--end", description = "End that announcement now.")
  private boolean end;

  @Override
  void act(Target target) {
    if (target.isIncident() || (end && until != null)) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE, "Give tables or patterns, and either --until or --end.");
    }
    if (end) {
      report(
          service.delete("expected-changes/" + Text.urlEncode(target.text())),
          "No longer expecting changes to " + target.text());
    } else {
      reportPattern(
          service.post("expected-changes", bodyUntil(until).put("pattern", target.text())),
          "Expecting changes to");
    }
  }
}
