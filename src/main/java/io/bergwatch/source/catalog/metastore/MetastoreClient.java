package io.bergwatch.source.catalog.metastore;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.ConnectionPool;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.storage.Failures;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** A Thrift client that connects to the first address that answers. */
final class MetastoreClient implements AutoCloseable {
  private static final int DEFAULT_PORT = 9083;

  /** The first bytes of another protocol, read as a length, would allocate gigabytes. */
  private static final long MAX_STRING_BYTES = 32 << 20;

  private static final long MAX_LIST_SIZE = 5_000_000;

  interface Request<T> {
    T send(ThriftHiveMetastore.Iface client) throws TException;
  }

  private record Connection(Socket socket, ThriftHiveMetastore.Client client)
      implements AutoCloseable {
    @Override
    public void close() throws IOException {
      socket.close();
    }
  }

  private final List<URI> addresses;
  private final int timeoutMillis;
  private final boolean tls;
  private final @Nullable String user;
  private final RequestGate gate;
  private final ConnectionPool<Connection> connections = new ConnectionPool<>(this::connect);

  MetastoreClient(CatalogSettings settings, RequestGate gate) {
    Map<String, String> properties = settings.properties();
    if (Stream.of("hive.metastore.sasl.enabled", "hive.kerberos-authentication")
        .anyMatch(key -> Boolean.parseBoolean(properties.get(key)))) {
      throw new IllegalArgumentException(
          "Kerberos and SASL are not supported for Hive: use a Thrift port without them, or Hive's REST catalog");
    }
    this.addresses =
        Stream.of(settings.required("uri", "thrift://metastore:9083").split(",", -1))
            .map(MetastoreClient::address)
            .toList();
    this.timeoutMillis = (int) Math.min(settings.timeout().toMillis(), Integer.MAX_VALUE);
    this.tls = Boolean.parseBoolean(properties.get("hive.metastore.use.SSL"));
    this.user = properties.get("ugi");
    this.gate = gate;
  }

  private static URI address(String text) {
    if (!text.strip().matches("thrift://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?")) {
      throw new IllegalArgumentException(
          "uri is not a metastore's address: write it as thrift://host:9083, with commas between several");
    }
    return URI.create(text.strip());
  }

  /** The action follows "Cannot" in a message. A missing database or table is {@code NOT_FOUND}. */
  <T> T call(String action, Request<T> request) {
    gate.pass();
    return connections.use(
        connection -> {
          try {
            return request.send(connection.client());
          } catch (TException e) {
            throw failure(action, e);
          }
        });
  }

  private Connection connect() {
    Exception last = null;
    for (URI address : addresses) {
      try {
        return connect(address);
      } catch (IOException | TException | IllegalArgumentException e) {
        last = e;
      }
    }
    throw Failures.noResponse("connect to the metastore at " + addresses, requireNonNull(last));
  }

  private Connection connect(URI address) throws IOException, TException {
    // Parsed here, because URI finds no host in a name with an underscore.
    String host = address.getAuthority().replaceFirst(":\\d+$", "");
    String port = address.getAuthority().substring(host.length());
    InetSocketAddress target =
        new InetSocketAddress(
            host, port.isEmpty() ? DEFAULT_PORT : Integer.parseInt(port.substring(1)));
    Socket plain = new Socket();
    try {
      plain.connect(target, timeoutMillis);
      plain.setSoTimeout(timeoutMillis);
      Socket socket = tls ? secure(plain, target) : plain;
      ThriftHiveMetastore.Client client =
          new ThriftHiveMetastore.Client(
              new TBinaryProtocol(
                  new TSocket(socket), MAX_STRING_BYTES, MAX_LIST_SIZE, true, true));
      if (user != null) {
        List<String> names = List.of(user.split(":", -1));
        client.set_ugi(names.get(0), names.subList(1, names.size()));
      }
      return new Connection(socket, client);
    } catch (IOException | TException e) {
      plain.close();
      throw e;
    }
  }

  private static Socket secure(Socket plain, InetSocketAddress target) throws IOException {
    SSLSocketFactory factory = (SSLSocketFactory) SSLSocketFactory.getDefault();
    SSLSocket socket =
        (SSLSocket) factory.createSocket(plain, target.getHostString(), target.getPort(), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private static ReadException failure(String action, TException failure) {
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof TTransportException) {
      return Failures.noResponse(action, failure);
    }
    if (failure instanceof TApplicationException unknown
        && unknown.getType() == TApplicationException.UNKNOWN_METHOD) {
      return Failures.of(
          Reason.UNSUPPORTED, action, message, "Use a metastore of Hive 2.3 or later.");
    }
    Reason reason = Reason.SERVER_ERROR;
    if (failure instanceof TProtocolException) {
      reason = Reason.BAD_RESPONSE;
      message = "the answer is not Thrift's binary protocol";
    } else if (failure instanceof NoSuchObjectException || failure instanceof UnknownDBException) {
      reason = Reason.NOT_FOUND;
    } else if (failure instanceof MetaException
        && message.matches("(?is).*(permission denied|AccessControl|privilege).*")) {
      reason = Reason.DENIED;
    }
    return Failures.errorResponse(
        reason, action, message, "read access to the user in the ugi setting", null);
  }

  @Override
  public void close() {
    connections.close();
  }
}
