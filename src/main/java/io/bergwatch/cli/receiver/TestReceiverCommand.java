package io.bergwatch.cli.receiver;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ConfigurationFile;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.pipeline.notify.TestNotification;
import io.bergwatch.support.text.Spelling;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Shows that a receiver can be reached, before an incident depends on it. */
@Command(name = "test-receiver", description = "Send a trial message to a receiver.")
public final class TestReceiverCommand implements Callable<Integer> {
  private static final String DEFAULT_ADDRESS = "http://127.0.0.1:8080";

  @Parameters(paramLabel = "NAME", description = "Its name under receivers.")
  private String name = "";

  @Mixin private ConfigurationFile file = new ConfigurationFile();

  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() {
    CommandLine commandLine = requireNonNull(command).commandLine();
    Configuration configuration = file.load(Set.of("receivers." + name, "external-url")::contains);
    ReceiverSettings receiver = find(configuration.receivers());
    Optional<String> failure =
        TestNotification.send(
            receiver,
            requireNonNullElse(configuration.externalUrl(), DEFAULT_ADDRESS),
            Clock.systemUTC());
    if (failure.isPresent()) {
      throw new CommandFailure(
          ExitStatus.UNREADABLE, receiver + " did not take the trial message: " + failure.get());
    }
    commandLine.getOut().println(receiver + " took the trial message.");
    if (!configuration.notifies(name)) {
      commandLine
          .getErr()
          .println("bergwatch: No rule sends to it yet: add notify: [" + name + "] to one.");
    }
    return ExitStatus.OK;
  }

  private ReceiverSettings find(List<ReceiverSettings> receivers) {
    List<String> names = receivers.stream().map(ReceiverSettings::name).toList();
    if (!names.contains(name)) {
      String advice = names.isEmpty() ? "add it under receivers" : Spelling.advice(name, names);
      throw new CommandFailure(
          ExitStatus.BAD_USAGE, "No receiver is named '" + name + "': " + advice);
    }
    return receivers.get(names.indexOf(name));
  }
}
