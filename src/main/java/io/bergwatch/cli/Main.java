package io.bergwatch.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.app.SecretLogFilter;
import io.bergwatch.cli.backtest.BacktestCommand;
import io.bergwatch.cli.check.CheckCommand;
import io.bergwatch.cli.contract.ContractCommand;
import io.bergwatch.cli.demo.DemoCommand;
import io.bergwatch.cli.doctor.DoctorCommand;
import io.bergwatch.cli.explain.ExplainCommand;
import io.bergwatch.cli.operate.AcceptCommand;
import io.bergwatch.cli.operate.AcknowledgeCommand;
import io.bergwatch.cli.operate.ExpectCommand;
import io.bergwatch.cli.operate.IncidentsCommand;
import io.bergwatch.cli.operate.SnoozeCommand;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.receiver.TestReceiverCommand;
import io.bergwatch.cli.report.ReportCommand;
import io.bergwatch.cli.serve.ServeCommand;
import io.bergwatch.cli.suggest.SuggestCommand;
import io.bergwatch.cli.wait.WaitCommand;
import io.bergwatch.kafka.ClusterException;
import io.bergwatch.model.table.Problem;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.ConfigurationException;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.io.PrintWriter;
import java.time.Duration;
import picocli.CommandLine;
import picocli.CommandLine.Command;

@QuarkusMain
@Command(
    name = "bergwatch",
    description = "Watches Apache Iceberg tables for staleness, schema drift and UniForm lag.",
    mixinStandardHelpOptions = true,
    sortOptions = false,
    abbreviateSynopsis = true,
    scope = CommandLine.ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {
      DemoCommand.class,
      ServeCommand.class,
      CheckCommand.class,
      WaitCommand.class,
      DoctorCommand.class,
      SuggestCommand.class,
      BacktestCommand.class,
      ReportCommand.class,
      ContractCommand.class,
      ExplainCommand.class,
      TestReceiverCommand.class,
      IncidentsCommand.class,
      AcknowledgeCommand.class,
      SnoozeCommand.class,
      AcceptCommand.class,
      ExpectCommand.class,
      CompletionCommand.class,
      CommandLine.HelpCommand.class,
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:All is well",
      "1:A rule is broken",
      "2:Bad usage or configuration",
      "3:Something could not be read, or a verdict is unknown"
    })
public final class Main {
  public static void main(String[] arguments) {
    SecretLogFilter.toStandardError();
    System.exit(commandLine().execute(arguments));
  }

  /** The commands, writing UTF-8 whatever the locale, and with each failure as one line. */
  public static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setOut(new PrintWriter(System.out, true, UTF_8))
        .setErr(new PrintWriter(System.err, true, UTF_8))
        .setExpandAtFiles(false)
        .setUsageHelpWidth(100)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, Main::duration)
        .setParameterExceptionHandler(Main::usageError)
        .setExecutionExceptionHandler((failure, command, parsed) -> failed(failure, command));
  }

  private static Duration duration(String text) {
    try {
      return Durations.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.TypeConversionException(e.getMessage());
    }
  }

  private static int usageError(CommandLine.ParameterException usageError, String[] arguments) {
    CommandLine command = usageError.getCommandLine();
    if (arguments.length == 0) {
      command.usage(command.getErr());
      return ExitStatus.BAD_USAGE;
    }
    String hint = "See '" + command.getCommandSpec().qualifiedName() + " --help'.";
    if (usageError instanceof CommandLine.UnmatchedArgumentException unknown
        && !unknown.getSuggestions().isEmpty()) {
      hint = "Did you mean " + unknown.getSuggestions().get(0) + "? " + hint;
    }
    String message = String.valueOf(usageError.getMessage()).replaceFirst("\\.$", "");
    return printError(command, message + ". " + hint, ExitStatus.BAD_USAGE);
  }

  private static int failed(Exception failure, CommandLine command) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof CommandFailure known) {
      return printError(command, message, known.exitStatus());
    }
    if (failure instanceof ConfigurationException) {
      return printError(command, message, ExitStatus.BAD_USAGE);
    }
    if (failure instanceof ClusterException cluster) {
      return printError(
          command, message, cluster.isTransient() ? ExitStatus.UNREADABLE : ExitStatus.BAD_USAGE);
    }
    // Never 1, which a pipeline would take for a verdict on its tables.
    return printError(command, Problem.of(failure).message(), ExitStatus.UNREADABLE);
  }

  private static int printError(CommandLine command, String message, int exitStatus) {
    command.getErr().println("bergwatch: " + Secrets.redact(message));
    return exitStatus;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"bergwatch " + requireNonNullElse(version, "(not packaged)")};
    }
  }
}
