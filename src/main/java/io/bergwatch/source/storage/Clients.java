package io.bergwatch.source.storage;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The cloud clients that one catalog's stores share, whatever credentials each request carries. */
final class Clients implements AutoCloseable {
  private record Client(Object client, Runnable close) {}

  private final Map<Object, Client> bySettings = new ConcurrentHashMap<>();

  /** The client for these settings, made on first use. */
  <T> T get(Object settings, Class<T> type, Supplier<T> create, Consumer<T> close) {
    Client known =
        bySettings.computeIfAbsent(
            settings,
            key -> {
              T client = create.get();
              return new Client(client, () -> close.accept(client));
            });
    return type.cast(known.client());
  }

  @Override
  public void close() {
    bySettings.values().forEach(client -> client.close().run());
    bySettings.clear();
  }
}
