package io.bergwatch.cli.report;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.bergwatch.cli.operate.ServiceClient;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ConfigurationOptions;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.config.Flags;
import io.bergwatch.evidence.report.EvidenceReader;
import io.bergwatch.evidence.report.PeriodReport;
import io.bergwatch.evidence.report.ReportCsv;
import io.bergwatch.evidence.report.ReportQuery;
import io.bergwatch.evidence.store.EvidenceException;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description = {
      "Report freshness against the rules, from the evidence.",
      "It reads the evidence tables itself, unless --url names a service."
    })
public final class ReportCommand implements Callable<Integer> {
  private enum Format {
    TEXT,
    CSV,
    JSON
  }

  private static final Path DEFAULT_FILE = Path.of("bergwatch.yaml");

  @Option(
      names = "--from",
      paramLabel = "DATE",
      description = "The first day (30 days before the end).")
  private @Nullable String from;

  @Option(names = "--to", paramLabel = "DATE", description = "The last day (today).")
  private @Nullable String to;

  @Option(
      names = "--month",
      arity = "0..1",
      fallbackValue = "last",
      paramLabel = "YYYY-MM",
      description = "That month, or the last one. With --from or --to: a trend by month.")
  private @Nullable String month;

  @Option(names = "--by", paramLabel = "team|table", description = "What the rows are (team).")
  private @Nullable String by;

  @Option(names = "--team", paramLabel = "NAME", description = "Only this team's tables.")
  private @Nullable String team;

  @Option(names = "--zone", paramLabel = "ZONE", description = "Where days begin (UTC).")
  private @Nullable String zone;

  @Option(names = "--format", paramLabel = "text|csv|json", description = "How to write it (text).")
  private Format format = Format.TEXT;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "Says where the evidence is (bergwatch.yaml, if there is one).")
  private @Nullable Path file;

  @Option(
      names = "--data-dir",
      paramLabel = "DIRECTORY",
      description = "The service's, if the evidence has no catalog (bergwatch-data).")
  private Path dataDirectory = Path.of("bergwatch-data");

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "Ask this service. " + ServiceClient.TOKEN_HELP)
  private @Nullable String url;

  @Spec private CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() {
    PeriodReport report = url == null ? fromTables() : fromService(url);
    PrintWriter out = spec.commandLine().getOut();
    switch (format) {
      case TEXT -> PeriodText.print(report, out);
      case CSV -> out.print(ReportCsv.of(report));
      case JSON -> out.println(Json.write(report));
    }
    out.flush();
    return ExitStatus.OK;
  }

  private Map<String, String> parameters() {
    boolean monthlyTrend = "last".equals(month) && (from != null || to != null);
    Map<String, String> given = new TreeMap<>();
    BiConsumer<String, @Nullable String> put =
        (name, value) -> given.compute(name, (same, none) -> value);
    put.accept("from", from);
    put.accept("to", to);
    put.accept(monthlyTrend ? "trend" : "month", monthlyTrend ? "month" : month);
    put.accept("by", by);
    put.accept("team", team);
    put.accept("zone", zone);
    return given;
  }

  private PeriodReport fromService(String address) {
    String query =
        parameters().entrySet().stream()
            .map(each -> each.getKey() + "=" + Text.urlEncode(each.getValue()))
            .collect(joining("&"));
    return Json.MAPPER.convertValue(
        ServiceClient.at(address).get("reports/freshness?" + query), PeriodReport.class);
  }

  private PeriodReport fromTables() {
    ReportQuery query;
    try {
      query = ReportQuery.parse(parameters(), Instant.now());
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(ExitStatus.BAD_USAGE, String.valueOf(e.getMessage()));
    }
    EvidenceSettings settings = settings();
    Path folder = dataDirectory.resolve("evidence");
    EvidenceSettings located =
        settings
            .located(Files.isDirectory(folder) ? dataDirectory : null)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        ExitStatus.BAD_USAGE,
                        settings.enabled()
                            ? "There is no evidence in "
                                + folder
                                + ". Name the service with --url, its folder with --data-dir, or its file with --config."
                            : "The configuration has evidence: off, so there is nothing to report from."));
    try {
      return new EvidenceReader(() -> Optional.of(located)).report(query);
    } catch (EvidenceException e) {
      throw new CommandFailure(ExitStatus.UNREADABLE, String.valueOf(e.getMessage()));
    }
  }

  /** Only the secrets of the evidence's own catalog are needed. */
  private EvidenceSettings settings() {
    if (file == null && !Files.exists(DEFAULT_FILE)) {
      return EvidenceSettings.DEFAULT;
    }
    Function<Predicate<String>, EvidenceSettings> read =
        uses ->
            ConfigurationOptions.open(requireNonNullElse(file, DEFAULT_FILE), Flags.using(uses))
                .current()
                .evidence();
    EvidenceSettings named = read.apply(part -> false);
    CatalogSettings catalog = named.catalog();
    return catalog == null ? named : read.apply(("catalogs." + catalog.name())::equals);
  }
}
