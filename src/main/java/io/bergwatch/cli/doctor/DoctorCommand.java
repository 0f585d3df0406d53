package io.bergwatch.cli.doctor;

import static java.util.Objects.requireNonNull;

import io.bergwatch.cli.operate.ServiceClient;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ConfigurationOptions;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.options.KafkaOptions;
import io.bergwatch.config.Flags;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.support.json.Json;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "doctor", description = "Try each catalog, store and Kafka, and say what to fix.")
public final class DoctorCommand implements Callable<Integer> {
  @Mixin private ConfigurationOptions configuration = new ConfigurationOptions();
  @Mixin private KafkaOptions kafka = new KafkaOptions();

  @Option(
      names = "--sample",
      paramLabel = "COUNT",
      description = "How many tables of each catalog to read (100).")
  private int sample = 100;

  @Option(names = "--json", description = "Write JSON in place of the table.")
  private boolean json;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "A running service, to ask for the lineage that it has learned.")
  private @Nullable String url;

  @Spec private @Nullable CommandSpec command;

  @Override
  public Integer call() {
    if (sample < 1) {
      throw new CommandFailure(ExitStatus.BAD_USAGE, "--sample takes a number above 0.");
    }
    Doctor doctor = new Doctor(configuration.load(Flags.EVERYTHING).current(), sample);
    DoctorReport report =
        new DoctorReport(
            doctor.examine(
                kafka.external("doctor").map(Cluster::new).orElse(null),
                url == null ? null : ServiceClient.at(url).get("lineage")));
    PrintWriter out = requireNonNull(command).commandLine().getOut();
    if (json) {
      out.println(Json.write(report));
    } else {
      report.print(out);
    }
    return report.anyUnsupported() ? ExitStatus.UNREADABLE : ExitStatus.OK;
  }
}
