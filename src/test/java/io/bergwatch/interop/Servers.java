package io.bergwatch.interop;

import io.bergwatch.Program;
import io.bergwatch.kafka.EmbeddedBroker;
import io.bergwatch.support.json.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Real servers on loopback, each started by its method and all stopped together. */
final class Servers implements AutoCloseable {
  static final String WRITER_KEY = "WRITER";
  static final String WRITER_SECRET = "writer-secret";
  static final String READER_KEY = "READER";
  static final String READER_SECRET = "reader-secret";

  /** SeaweedFS checks S3 signatures, and lets the reader only read and list. */
  record SeaweedFs(String s3, String rest) {
    /** The properties of its REST catalog, as keys and values in turn. */
    String[] catalog() {
      return new String[] {
        "type",
        "rest",
        "uri",
        rest,
        "warehouse",
        "s3://tables/",
        "prefix",
        "tables",
        "rest.sigv4-enabled",
        "true",
        "rest.signing-name",
        "s3",
        "rest.signing-region",
        "us-east-1"
      };
    }
  }

  private final Path folder;
  private final List<Program> programs = new CopyOnWriteArrayList<>();

  Servers(Path folder) {
    this.folder = folder;
  }

  /** With the bucket {@code lake}, and the table bucket {@code tables} behind its REST catalog. */
  SeaweedFs seaweedFs() throws IOException {
    Path data = Files.createDirectory(folder.resolve("seaweedfs"));
    Path identities =
        Files.writeString(
            data.resolve("s3.json"),
            """
            {"identities": [
              {"name": "writer", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Admin"]},
              {"name": "reader", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Read", "List"]}]}
            """
                .formatted(WRITER_KEY, WRITER_SECRET, READER_KEY, READER_SECRET));
    int s3 = EmbeddedBroker.freePort();
    int rest = EmbeddedBroker.freePort();
    List<Object> command =
        new ArrayList<>(
            List.of(
                Program.provided("INTEROP_WEED"),
                "server",
                "-dir=" + data,
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=16",
                "-volume.max=100",
                "-volume.minFreeSpace=0",
                "-filer.localSocket=" + data.resolve("filer"),
                "-s3.localSocket=" + data.resolve("s3"),
                "-s3",
                "-s3.config=" + identities,
                "-s3.port=" + s3,
                "-s3.port.iceberg=" + rest));
    Stream.of(
            "master.port",
            "master.port.grpc",
            "volume.port",
            "volume.port.grpc",
            "filer.port",
            "filer.port.grpc",
            "s3.port.grpc")
        .forEach(port -> command.add("-" + port + "=" + EmbeddedBroker.freePort()));
    listening(Program.start(command.toArray()), rest);
    boto(
        local(s3),
        "client('s3').create_bucket(Bucket='lake'); client('s3tables').create_table_bucket(name='tables')");
    return new SeaweedFs(local(s3), local(rest));
  }

  /** Glue, STS and S3 at one address, with the bucket {@code lake}. */
  String moto() {
    int port = EmbeddedBroker.freePort();
    listening(Program.start(python(), "-m", "moto.server", "-H", "127.0.0.1", "-p", port), port);
    boto(local(port), "client('s3').create_bucket(Bucket='lake')");
    return local(port);
  }

  /** The port of a server whose database {@code postgres} belongs to {@code writer}. */
  int postgresql() throws IOException {
    Path bin = Path.of(Program.provided("INTEROP_POSTGRESQL"));
    Path home = Files.createDirectory(folder.resolve("postgresql"));
    Path password = Files.writeString(home.resolve("password"), WRITER_SECRET);
    List<Object> user = List.of();
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL refuses to run as root.
      user = List.of("runuser", "-u", "postgres", "--");
      Program.run("chown", "-R", "postgres", home);
      Program.run("chmod", "o+x", folder);
    }
    int port = EmbeddedBroker.freePort();
    Path data = home.resolve("data");
    Program.run(
        join(
            user,
            bin.resolve("initdb"),
            "-D",
            data,
            "-U",
            "writer",
            "--pwfile",
            password,
            "-A",
            "scram-sha-256",
            "--no-sync"));
    Program server =
        Program.start(
            join(
                user,
                bin.resolve("postgres"),
                "-D",
                data,
                "-h",
                "127.0.0.1",
                "-p",
                port,
                "-k",
                "",
                "-F"));
    programs.add(server);
    server.eventually(() -> sql(port, "SELECT 1"));
    return port;
  }

  static void sql(int port, String statements) throws SQLException {
    try (var connection =
            DriverManager.getConnection(
                "jdbc:postgresql://127.0.0.1:" + port + "/postgres", "writer", WRITER_SECRET);
        var statement = connection.createStatement()) {
      statement.execute(statements);
    }
  }

  /** The port of a server on which {@code writer} may do anything. */
  int mariadb() throws IOException {
    Path data = folder.resolve("mariadb");
    Object[] common = {
      "--no-defaults",
      "--datadir=" + data,
      "--user=" + System.getProperty("user.name"),
      "--skip-name-resolve"
    };
    Program.run(join(List.of("mariadb-install-db"), common));
    Path init =
        Files.writeString(
            data.resolve("init.sql"),
            "CREATE USER writer IDENTIFIED BY '"
                + WRITER_SECRET
                + "';\nGRANT ALL ON *.* TO writer WITH GRANT OPTION;\n");
    int port = EmbeddedBroker.freePort();
    listening(
        Program.start(
            join(
                List.of(join(List.of("/usr/sbin/mariadbd"), common)),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + data.resolve("socket"),
                "--init-file=" + init)),
        port);
    return port;
  }

  /** The address of Hive's own metastore. */
  String hive() throws IOException {
    int port = EmbeddedBroker.freePort();
    ProcessBuilder builder =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                Program.provided("INTEROP_HIVE") + "/*",
                Path.of("dev/interop.d/hive/Metastore.java").toAbsolutePath().toString(),
                "" + port)
            .directory(Files.createDirectory(folder.resolve("hive")).toFile());
    listening(Program.start(builder), port);
    return "thrift://127.0.0.1:" + port;
  }

  /** The Blob endpoint of an account with that key. */
  String azurite(String account, String key) {
    int port = EmbeddedBroker.freePort();
    ProcessBuilder builder =
        new ProcessBuilder(
                Program.provided("INTEROP_AZURITE"),
                "--blobHost",
                "127.0.0.1",
                "--blobPort",
                "" + port,
                "--inMemoryPersistence",
                "--disableTelemetry",
                "--skipApiVersionCheck")
            .directory(folder.toFile());
    builder.environment().put("AZURITE_ACCOUNTS", account + ":" + key);
    listening(Program.start(builder), port);
    return local(port) + "/" + account;
  }

  /** The properties with which PyIceberg, or bergwatch, reaches an S3 server. */
  static Map<String, String> s3(String endpoint, String key, String secret) {
    return Map.of(
        "s3.endpoint",
        endpoint,
        "client.region",
        "us-east-1",
        "client.access-key-id",
        key,
        "client.secret-access-key",
        secret);
  }

  /** Takes the steps, such as {@code append:sales.orders}, in each catalog with PyIceberg. */
  static void write(Map<String, Map<String, String>> catalogs, String... steps) {
    Program.run(
        join(
            List.of(python(), "src/test/resources/interop/writer.py", Json.write(catalogs)),
            (Object[]) steps));
  }

  private static void boto(String endpoint, String calls) {
    String client =
        "import boto3; client = lambda service: boto3.client(service, 'us-east-1', endpoint_url='%s', aws_access_key_id='%s', aws_secret_access_key='%s'); ";
    Program.run(python(), "-c", client.formatted(endpoint, WRITER_KEY, WRITER_SECRET) + calls);
  }

  private static String python() {
    return Program.provided("INTEROP_PYTHON");
  }

  private static String local(int port) {
    return "http://127.0.0.1:" + port;
  }

  private static Object[] join(List<Object> first, Object... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toArray();
  }

  private void listening(Program server, int port) {
    programs.add(server);
    server.eventually(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
  }

  @Override
  public void close() {
    programs.forEach(Program::close);
  }
}
