package io.bergwatch.cli.scan;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.options.ConfigurationOptions;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.config.Configuration;
import io.bergwatch.config.Flags;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.support.text.TextTable;
import java.io.PrintWriter;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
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

  @Option(names = "--team", paramLabel = "NAME", description = "Only the tables of this team.")
  private @Nullable String team;

  @Spec(Spec.Target.MIXEE)
  private @Nullable CommandSpec command;

  private final Set<TablePattern> unmatched = new CopyOnWriteArraySet<>();
  private @Nullable Configuration configuration;

  public Configuration configuration() {
    if (configuration == null) {
      configuration = options.load(Flags.CATALOGS_ONLY).current();
    }
    return configuration;
  }

  /** Whether {@code --table} or {@code --team} leaves some tables out. */
  public boolean narrowed() {
    return !patterns.isEmpty() || team != null;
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
    unmatched.addAll(patterns);
    // A table that cannot be read may be the team's by its properties, and must not pass unseen.
    Function<TableResult, Optional<T>> note =
        table -> {
          unmatched.removeIf(pattern -> pattern.matches(table.table()));
          boolean wanted = isOfTeam(table.poll().policy()) || table.observation() == null;
          return wanted ? Optional.of(extract.apply(table)) : Optional.empty();
        };
    LakeScan.Result<T> result;
    try (ProgressLine progress = new ProgressLine(err(), CommandLine.Help.Ansi.AUTO.enabled())) {
      LakeScan.Result<Optional<T>> all =
          new LakeScan(watched, this::selects, scope, progress, Clock.systemUTC()).run(note);
      result =
          new LakeScan.Result<>(
              all.tables().stream().flatMap(Optional::stream).toList(), all.unlisted());
    }
    if (team != null && result.tables().isEmpty()) {
      printError(
          "No table has the team '" + team + "'. 'bergwatch explain TABLE' shows a table's team.");
    }
    for (LakeScan.Unlisted catalog : result.unlisted()) {
      printError(
          "catalog " + catalog.catalog() + " was not listed in full: " + catalog.error().message());
    }
    unmatched.forEach(
        pattern ->
            printError(
                "No table matches --table "
                    + pattern
                    + ". A name is catalog.namespace.table, as 'bergwatch check' lists them."));
    if (result.tables().isEmpty() && result.unlisted().isEmpty() && !narrowed()) {
      printError(
          "No table was found. A table's directory holds metadata/*.metadata.json or _delta_log; check the location, and any include or exclude.");
    }
    return result;
  }

  /** Whether the scan found a table for each {@code --table}. */
  public boolean foundAll() {
    return unmatched.isEmpty();
  }

  /** For a command that gives no verdict: it succeeds if every table could be read. */
  public <T> int exitStatus(LakeScan.Result<T> result, Predicate<T> readable) {
    boolean whole = !result.tables().isEmpty() && result.unlisted().isEmpty() && foundAll();
    return whole && result.tables().stream().allMatch(readable)
        ? ExitStatus.OK
        : ExitStatus.UNREADABLE;
  }

  /**
   * Whether the table is to be read. Its team is not known before that if its properties may set
   * it.
   */
  public boolean selects(TableName table) {
    return (patterns.isEmpty() || TablePattern.anyMatches(patterns, table))
        && (team == null
            || configuration().readsProperties()
            || isOfTeam(configuration().policyFor(table)));
  }

  public boolean isOfTeam(Policy policy) {
    return team == null || team.equals(policy.alerting().team());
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
