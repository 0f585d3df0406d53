package io.bergwatch.source.catalog;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reuses connections. It needs no size limit: there is at most one per concurrent caller. */
public final class ConnectionPool<C extends AutoCloseable> implements AutoCloseable {
  private final Deque<C> idle = new ConcurrentLinkedDeque<>();
  private final Supplier<C> connect;
  private volatile boolean closed;

  /** Connecting and using a connection both fail with a {@link ReadException}. */
  public ConnectionPool(Supplier<C> connect) {
    this.connect = connect;
  }

  /** Runs a read. If the server has closed the pooled connection, retries on a new one. */
  public <T> T use(Function<C, T> read) {
    C pooled = idle.pollFirst();
    if (pooled != null) {
      try {
        return run(pooled, read);
      } catch (ReadException e) {
        if (e.problem().code() != Reason.UNREACHABLE) {
          throw e;
        }
      }
    }
    return run(connect.get(), read);
  }

  private <T> T run(C connection, Function<C, T> read) {
    T result;
    try {
      result = read.apply(connection);
    } catch (RuntimeException e) {
      discard(connection);
      throw e;
    }
    idle.addFirst(connection);
    if (closed) {
      close();
    }
    return result;
  }

  /** Closes the idle connections now, and every other one when its read ends. */
  @Override
  public void close() {
    closed = true;
    for (C connection = idle.poll(); connection != null; connection = idle.poll()) {
      discard(connection);
    }
  }

  private static void discard(AutoCloseable connection) {
    try {
      connection.close();
    } catch (Exception e) {
      // Nothing was written through it, so nothing can be lost.
    }
  }
}
