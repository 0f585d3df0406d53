package io.bergwatch.cli.serve;

import io.bergwatch.app.ServiceSettings;
import io.bergwatch.cli.options.ConfigurationOptions;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.config.Flags;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "serve", description = "Watch tables, and serve metrics, incidents and the pages.")
public final class ServeCommand implements Callable<Integer> {
  @Mixin private ConfigurationOptions configuration = new ConfigurationOptions();

  @Option(
      names = "--poll-interval",
      paramLabel = "DURATION",
      description = "How often to poll each table (30s).")
  private @Nullable Duration pollInterval;

  @Option(
      names = "--webhook",
      paramLabel = "URL",
      description = "Send every incident here, as a CloudEvent.")
  private @Nullable String webhook;

  @Mixin private ServiceOptions service = new ServiceOptions();

  @Override
  public Integer call() {
    ConfigurationSource source = configuration.load(pollInterval, webhook, Flags.EVERYTHING);
    return service.serve(Path.of("bergwatch-data"), () -> source, ServiceSettings.Observer.NONE);
  }
}
