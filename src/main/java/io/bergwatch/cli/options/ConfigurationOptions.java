package io.bergwatch.cli.options;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.config.Flags;
import io.bergwatch.config.TypeValidators;
import io.bergwatch.pipeline.notify.Receivers;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.Catalogs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** What to watch, and by which rules. */
public final class ConfigurationOptions {
  static final Path DEFAULT_FILE = Path.of("bergwatch.yaml");

  @Parameters(
      paramLabel = "LOCATION",
      description = "A metadata file, a table's directory, or a directory with tables below it.")
  private List<String> locations = List.of();

  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The catalogs, rules and receivers. With no LOCATION: bergwatch.yaml.")
  private @Nullable Path file;

  @Option(
      names = "--max-age",
      paramLabel = "DURATION|auto",
      description = "Every table must get data this often, such as 90m or 24h.")
  private @Nullable String maxAge;

  @Option(
      names = "--max-uniform-lag",
      paramLabel = "DURATION",
      description = "How long Iceberg readers may trail Delta (15m).")
  private @Nullable Duration maxUniformLag;

  public ConfigurationSource load(Predicate<String> uses) {
    return load(null, null, uses);
  }

  public ConfigurationSource load(
      @Nullable Duration pollInterval, @Nullable String webhook, Predicate<String> uses) {
    Path chosen = locations.isEmpty() ? orDefault(file) : file;
    List<CatalogSettings> catalogs = LocationCatalogs.of(locations);
    return open(chosen, new Flags(catalogs, pollInterval, maxAge, maxUniformLag, webhook, uses));
  }

  /** The file that was named, or else the one in the working directory. */
  private static Path orDefault(@Nullable Path named) {
    if (named == null && !Files.exists(DEFAULT_FILE)) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE,
          "There is nothing to watch: give a LOCATION or --config FILE, or write ./bergwatch.yaml.");
    }
    return requireNonNullElse(named, DEFAULT_FILE);
  }

  public static ConfigurationSource open(@Nullable Path file, Flags flags) {
    return ConfigurationSource.open(
        file,
        flags,
        new TypeValidators(
            Catalogs.types(), Catalogs::validate, Receivers.types(), Receivers::validate));
  }
}
