package io.bergwatch.cli.wait;

import io.bergwatch.cli.operate.ServiceClient;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ConfigurationOptions;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.scan.TableArgument;
import io.bergwatch.config.Flags;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.wait.Condition;
import io.bergwatch.support.text.Text;
import io.bergwatch.support.text.TextTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "wait",
    description = {
      "Wait until tables have data since a time, a partition or an event time.",
      "With no condition, for new data. Exits 0 once all of it holds, and 1 at the timeout."
    })
public final class WaitCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "TABLE",
      arity = "1..*",
      description = "catalog.namespace.table; it need not exist yet.")
  private List<String> names = List.of();

  @Option(
      names = "--data-since",
      paramLabel = "TIME",
      description = "A commit that added rows at or after this time, date, or duration ago.")
  private @Nullable String dataSince;

  @Option(
      names = "--partition",
      paramLabel = "FIELD=VALUE",
      description = "A file with rows in this partition. Repeat it for further fields.")
  private List<String> partition = List.of();

  @Option(
      names = "--event-time-reaches",
      paramLabel = "TIME",
      description = "A row at or after this, by the table's event-time rule.")
  private @Nullable String eventTimeReaches;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      required = true,
      description = "When to give up; 0s looks once.")
  private Duration timeout = Duration.ZERO;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The catalogs and rules (bergwatch.yaml).")
  private Path file = Path.of("bergwatch.yaml");

  @Option(
      names = "--poll-interval",
      paramLabel = "DURATION",
      description = "How often to look, without --url (as in the rules).")
  private @Nullable Duration pollInterval;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Ask this service, and not the catalog. " + ServiceClient.TOKEN_HELP)
  private @Nullable String url;

  @Spec private CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() throws InterruptedException {
    Instant deadline = Instant.now().plus(timeout);
    Map<TableName, List<String>> waiting = new LinkedHashMap<>();
    names.forEach(name -> waiting.put(TableArgument.parse(name), List.of()));
    try (Probe probe = probe()) {
      while (true) {
        Instant began = Instant.now();
        for (TableName table : List.copyOf(waiting.keySet())) {
          // The first look answers at once, so that the log says what is missing.
          List<String> before = waiting.getOrDefault(table, List.of());
          List<String> unmet =
              probe.unmet(
                  table,
                  before.isEmpty() ? Duration.ZERO : Duration.between(Instant.now(), deadline));
          if (unmet.isEmpty() || !unmet.equals(before)) {
            say(
                unmet.isEmpty()
                    ? table + " is ready."
                    : table + " is waiting for " + String.join("; and ", unmet));
          }
          waiting.compute(table, (same, old) -> unmet.isEmpty() ? null : unmet);
        }
        if (waiting.isEmpty()) {
          return ExitStatus.OK;
        }
        if (!began.isBefore(deadline)) {
          waiting.forEach(
              (table, unmet) ->
                  spec.commandLine()
                      .getErr()
                      .println(
                          TextTable.printable(
                              "bergwatch: After %s, %s is still waiting for %s"
                                  .formatted(
                                      Text.span(timeout), table, String.join("; and ", unmet)))));
          return ExitStatus.RULE_BROKEN;
        }
        Instant next =
            ObjectUtils.min(
                deadline,
                began.plus(Collections.min(waiting.keySet().stream().map(probe::pause).toList())));
        Thread.sleep(Math.max(0, Duration.between(Instant.now(), next).toMillis() + 1));
      }
    }
  }

  private Probe probe() {
    Condition condition;
    try {
      condition =
          Condition.parse(
              dataSince, partition, eventTimeReaches, Instant.now().truncatedTo(ChronoUnit.MILLIS));
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE, TextTable.printable(String.valueOf(e.getMessage())));
    }
    return url != null
        ? new ServiceProbe(ServiceClient.at(url), condition)
        : new CatalogProbe(
            ConfigurationOptions.open(
                    file, new Flags(List.of(), pollInterval, null, null, null, Flags.CATALOGS_ONLY))
                .current(),
            condition);
  }

  private void say(String line) {
    spec.commandLine().getOut().println(TextTable.printable(line));
  }
}
