package io.bergwatch.cli.options;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.Configuration;
import io.bergwatch.config.Flags;
import java.nio.file.Path;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that need the file and take no locations. */
public final class ConfigurationFile {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description = "The catalogs, rules and receivers (bergwatch.yaml).")
  private @Nullable Path file;

  public Configuration load(Predicate<String> uses) {
    return ConfigurationOptions.open(
            requireNonNullElse(file, ConfigurationOptions.DEFAULT_FILE), Flags.using(uses))
        .current();
  }
}
