package io.bergwatch.source.catalog;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Keeps connections between calls. It needs no limit of its own, since there are never more of them
 * than there were callers at once.
 */
public final class Connections<C extends AutoCloseable> implements AutoCloseable {
  private final Deque<C> idle = new ConcurrentLinkedDeque<>();
  private final Supplier<C> connect;
  private volatile boolean closed;

  /** Connecting and using a connection both fail with a {@link ReadException}. */
  public Connections(Supplier<C> connect) {
    this.connect = connect;
  }

  /** Runs a read. If the server has closed a kept connection meanwhile, it runs on a new one. */
  public <T> T use(Function<C, T> read) {
    C kept = idle.pollFirst();
    if (kept != null) {
      try {
        return run(kept, read);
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

  /** Closes the idle connections now, and from now on each one as its read ends. */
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
      // It is broken or no longer wanted, and nothing was written through it.
    }
  }
}
