package io.bergwatch.cli.serve;

import io.bergwatch.app.Application;
import io.bergwatch.app.ServiceSettings;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.Environment;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.cli.options.KafkaOptions;
import io.bergwatch.config.ConfigurationSource;
import io.bergwatch.kafka.EmbeddedBroker;
import io.bergwatch.kafka.KafkaSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Where the service listens and keeps its data. */
public final class ServiceOptions {
  private static final String HOST = "quarkus.http.host";
  private static final String PORT = "quarkus.http.port";

  @Option(names = "--host", paramLabel = "ADDRESS", description = "To listen on (127.0.0.1).")
  private @Nullable String host;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      description = "To listen on (8080); 0 for any that is free.")
  private @Nullable Integer port;

  @Option(
      names = "--data-dir",
      paramLabel = "DIRECTORY",
      description = "For all that it stores (bergwatch-data).")
  private @Nullable Path dataDirectory;

  @Option(
      names = "--member-id",
      paramLabel = "ID",
      description = "This replica's lasting name in Kafka (kept in the data directory).")
  private @Nullable String memberId;

  @Option(
      names = "--wait-for-kafka",
      description = "While Kafka cannot be used, stay alive and not ready instead of exiting.")
  private boolean waitForKafka;

  @Mixin private KafkaOptions kafka = new KafkaOptions();

  /** The data directory, if the user named one. */
  public Optional<Path> dataDirectory() {
    return Optional.ofNullable(dataDirectory);
  }

  /**
   * Serves until the process is told to stop.
   *
   * @param defaultDirectory the data directory, unless the user named one
   * @param configuration is asked for once the data directory is locked
   */
  public int serve(
      Path defaultDirectory,
      Supplier<ConfigurationSource> configuration,
      ServiceSettings.Observer observer) {
    String address = checkAddress();
    try (DataDirectory data = DataDirectory.open(dataDirectory().orElse(defaultDirectory))) {
      String member = memberId == null ? data.memberId() : memberId;
      KafkaSettings settings = kafka.external(member).orElse(null);
      Integer brokerPort = null;
      if (settings == null) {
        brokerPort = EmbeddedBroker.freePort();
        settings = kafka.embedded(brokerPort, member);
        data.writeBrokerAddress(settings.bootstrap());
      }
      ConfigurationSource source = configuration.get();
      Application.serve(
          new ServiceSettings(
              source, address, data.folder(), settings, brokerPort, waitForKafka, observer));
      return ExitStatus.OK;
    }
  }

  /** Tries the port first, to fail in one line and not after Quarkus has started. */
  private String checkAddress() {
    String name = host == null ? Environment.setting(HOST).orElse("127.0.0.1") : host;
    String wanted = port == null ? Environment.setting(PORT).orElse("8080") : port.toString();
    try (ServerSocket socket = new ServerSocket()) {
      InetAddress address = InetAddress.getByName(name);
      socket.bind(new InetSocketAddress(address, Integer.parseInt(wanted)));
      System.setProperty(HOST, name);
      System.setProperty(PORT, Integer.toString(socket.getLocalPort()));
      String shown = address.isAnyLocalAddress() ? "localhost" : name;
      return new URI("http", null, shown, socket.getLocalPort(), null, null, null).toString();
    } catch (IOException | IllegalArgumentException | URISyntaxException e) {
      throw new CommandFailure(
          ExitStatus.BAD_USAGE,
          "Cannot listen on %s, port %s (%s). Choose another --port or --host."
              .formatted(name, wanted, e.getMessage()));
    }
  }
}
