package io.bergwatch.source.storage;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The cloud clients of one catalog, shared by requests with different credentials. */
final class ClientCache implements AutoCloseable {
  private record Client(Object client, Runnable close) {}

  private final Map<Object, Client> bySettings = new ConcurrentHashMap<>();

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
