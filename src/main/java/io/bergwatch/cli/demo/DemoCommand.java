package io.bergwatch.cli.demo;

import static io.bergwatch.kafka.TopicFollower.EVERYTHING;

import io.bergwatch.cli.options.ConfigurationOptions;
import io.bergwatch.cli.serve.ServiceOptions;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.config.Flags;
import io.bergwatch.kafka.Cluster;
import io.bergwatch.kafka.StoredFormats;
import io.bergwatch.kafka.Topic;
import io.bergwatch.kafka.TopicFollower;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.text.Text;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "demo",
    description = {
      "Write a small lake, keep changing it, and watch it go wrong.",
      "With no --data-dir, all is kept in a temporary folder that is removed at the end."
    })
public final class DemoCommand implements Callable<Integer> {
  private static final DateTimeFormatter CLOCK =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneId.systemDefault());

  private final CountDownLatch cleanedUp = new CountDownLatch(1);
  private final List<TopicFollower> followers = new CopyOnWriteArrayList<>();

  @Mixin private ServiceOptions service = new ServiceOptions();
  @Spec private CommandSpec spec = CommandSpec.create();

  @Override
  public Integer call() {
    Path temporary =
        Path.of(System.getProperty("java.io.tmpdir"), "bergwatch-demo-" + UUID.randomUUID());
    Path data = service.dataDirectory().orElse(temporary);
    // Ctrl-C halts the JVM once its hooks have run, whatever this thread is doing.
    Runtime.getRuntime().addShutdownHook(new Thread(this::awaitCleanUp));
    try (DemoLake lake = new DemoLake(data.resolve("demo-lake"))) {
      return service.serve(
          temporary, () -> open(lake, data), (address, cluster) -> follow(lake, address, cluster));
    } finally {
      followers.forEach(TopicFollower::close);
      DemoLake.remove(temporary);
      cleanedUp.countDown();
    }
  }

  private ConfigurationSource open(DemoLake lake, Path data) {
    say("A lake of real Iceberg metadata, with back-dated history and no data files:");
    DemoLake.descriptions().forEach(line -> say("  " + line));
    lake.start();
    say("Its rules are in " + lake.configuration());
    ConfigurationSource source = ConfigurationOptions.open(lake.configuration(), Flags.NONE);
    DemoHistory.write(source.current(), data, Instant.now().truncatedTo(ChronoUnit.MILLIS));
    say("The report, under /reports, has a made-up month of history.");
    return source;
  }

  private void follow(DemoLake lake, String address, Cluster cluster) {
    say("");
    say("Open " + address + " and watch. Incidents follow here; Ctrl-C ends the demo.");
    followers.add(
        TopicFollower.of(cluster, Topic.STATUS, EVERYTHING, record -> lake.seen(record.key())));
    followers.add(
        TopicFollower.of(
            cluster, Topic.INCIDENTS, EVERYTHING, record -> report(record.value(), address)));
    followers.forEach(TopicFollower::start);
  }

  private void report(byte[] value, String address) {
    Transition transition = StoredFormats.TRANSITION.decode(value);
    Incident incident = transition.incident();
    say(
        "%n%s %s %s: %s%n         %s%n         %s"
            .formatted(
                CLOCK.format(transition.at()),
                incident.kind().code(),
                Text.code(transition.step()),
                incident.subject(),
                incident.summary(),
                address + incident.path()));
  }

  private void say(String line) {
    spec.commandLine().getOut().println(line);
  }

  private void awaitCleanUp() {
    try {
      cleanedUp.await(20, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
