package io.bergwatch.source.catalog.metastore;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.GetTableResult;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.GetTablesResult;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.TProcessor;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;

/** Hive's own Thrift processor over the tables of one database, {@code sales}, held in memory. */
public final class FakeMetastore implements AutoCloseable {
  private final Map<String, Table> tables = new ConcurrentHashMap<>();
  private final Set<String> denied = ConcurrentHashMap.newKeySet();
  private final BlockingQueue<String> calls = new LinkedBlockingQueue<>();
  private final Set<Socket> connections = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerSocket listener;
  private final CompletableFuture<Void> accepting;
  private final TProcessor processor =
      new ThriftHiveMetastore.Processor<>(
          (ThriftHiveMetastore.Iface)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {ThriftHiveMetastore.Iface.class},
                  (proxy, method, arguments) -> answer(method, arguments)));

  public FakeMetastore() {
    try {
      listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    accepting = CompletableFuture.runAsync(this::accept, threads);
  }

  public String uri() {
    return "thrift://127.0.0.1:" + listener.getLocalPort();
  }

  public void putIceberg(String name, String metadataLocation) {
    put(
        name,
        "EXTERNAL_TABLE",
        Map.of("table_type", "ICEBERG", "metadata_location", metadataLocation),
        Map.of());
  }

  void put(String name, String type, Map<String, String> parameters, Map<String, String> options) {
    Table table = new Table();
    table.setTableName(name);
    table.setTableType(type);
    table.setParameters(parameters);
    table.setSd(new StorageDescriptor());
    table.getSd().setLocation("/warehouse/" + name + "-__PLACEHOLDER__");
    table.getSd().setSerdeInfo(new SerDeInfo(name, "", options));
    tables.put(name, table);
  }

  void drop(String name) {
    tables.remove(name);
  }

  void deny(String name) {
    denied.add(name);
  }

  /** The methods called since the last time. */
  public List<String> takeCalls() {
    List<String> taken = new ArrayList<>();
    calls.drainTo(taken);
    return taken;
  }

  private Object answer(Method method, Object[] arguments) throws TException {
    calls.add(method.getName());
    return switch (method.getName()) {
      case "set_ugi" -> List.of();
      case "get_all_databases" -> List.of("sales");
      case "get_all_tables" -> List.copyOf(tables.keySet());
      case "get_table_objects_by_name_req" ->
          new GetTablesResult(
              ((GetTablesRequest) arguments[0])
                  .getTblNames().stream()
                      .filter(name -> tables.containsKey(name) && !denied.contains(name))
                      .map(tables::get)
                      .toList());
      case "get_table_req" ->
          new GetTableResult(table(((GetTableRequest) arguments[0]).getTblName()));
      default -> throw new UnsupportedOperationException(method.getName());
    };
  }

  private Table table(String name) throws TException {
    if (denied.contains(name)) {
      throw new MetaException("java.security.AccessControlException: Permission denied");
    }
    if (!tables.containsKey(name)) {
      throw new NoSuchObjectException(name + " table not found");
    }
    return tables.get(name);
  }

  private void accept() {
    try {
      while (!listener.isClosed()) {
        Socket socket = listener.accept();
        connections.add(socket);
        threads.execute(() -> serve(socket));
      }
    } catch (IOException closed) {
      // The test is over.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      TProtocol protocol = new TBinaryProtocol(new TSocket(socket));
      while (!socket.isClosed()) {
        processor.process(protocol, protocol);
      }
    } catch (IOException | TException closed) {
      // The client has hung up.
    }
  }

  void dropConnections() throws IOException {
    for (Socket socket : connections) {
      socket.close();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    // The port takes connections until the thread that waits on it has woken.
    accepting.join();
    dropConnections();
    threads.shutdownNow();
  }
}
