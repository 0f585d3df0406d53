package io.bergwatch.cli.scan;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.options.ConfigurationOptions;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.config.Configuration;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options and output of the commands that read every table once. */
public final class ScanOptions {
  @Mixin private ConfigurationOptions options = new ConfigurationOptions();

  @Option(
      names = "--table",
      paramLabel = "PATTERN",
      converter = Patterns.class,
      description = "Only the tables that match, such as lake.sales.orders or 'lake.sales.*'.")
  private List<TablePattern> patterns = List.of();

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  private @Nullable Configuration configuration;

  public Configuration configuration() {
    if (configuration == null) {
      configuration = options.load().current();
    }
    return configuration;
  }

  /** Whether {@code --table} leaves some tables out. */
  public boolean narrowed() {
    return !patterns.isEmpty();
  }

  public PrintWriter out() {
    return requireNonNull(command).commandLine().getOut();
  }

  public void printError(String message) {
    err().println(TextTable.printable("bergwatch: " + message));
  }

  /** Runs the scan with a progress line, and reports incomplete listings on standard error. */
  public <T> LakeScan.Result<T> run(
      UnaryOperator<ReadScope> scope, Function<TableResult, T> extract) {
    Configuration watched = configuration();
    LakeScan.Result<T> result;
    try (ProgressLine progress = new ProgressLine(err(), CommandLine.Help.Ansi.AUTO.enabled())) {
      result =
          new LakeScan(watched, this::selects, scope, progress, Clock.systemUTC()).run(extract);
    }
    for (LakeScan.Unlisted catalog : result.unlisted()) {
      printError(
          "catalog " + catalog.catalog() + " was not listed in full: " + catalog.error().message());
    }
    if (result.tables().isEmpty() && result.unlisted().isEmpty()) {
      printError(
          narrowed()
              ? "No table matches --table. A name is catalog.namespace.table, as 'bergwatch check' lists them."
              : "No table was found. A table's directory holds metadata/*.metadata.json or _delta_log; check the location, and any include or exclude.");
    }
    return result;
  }

  /** For a command that gives no verdict: it succeeds if every table could be read. */
  public static <T> int exitStatus(LakeScan.Result<T> result, Predicate<T> readable) {
    boolean whole = !result.tables().isEmpty() && result.unlisted().isEmpty();
    return whole && result.tables().stream().allMatch(readable)
        ? ExitStatus.OK
        : ExitStatus.UNREADABLE;
  }

  private boolean selects(TableName table) {
    return !narrowed() || TablePattern.anyMatches(patterns, table);
  }

  private PrintWriter err() {
    return requireNonNull(command).commandLine().getErr();
  }

  static final class Patterns implements CommandLine.ITypeConverter<TablePattern> {
    @Override
    public TablePattern convert(String text) {
      try {
        return TablePattern.parse(text);
      } catch (IllegalArgumentException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    }
  }
}
