package io.bergwatch.source.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;

/**
 * A body on its way over the network. A broken connection surfaces as a {@link ReadException}, so
 * that no parser mistakes it for a corrupt file.
 */
public final class Download extends InputStream {
  /**
   * A large file may take longer than one timeout, but a trickle must not hold a thread for ever.
   */
  private static final int TIMEOUTS_ALLOWED = 10;

  private final InputStream body;
  private final Closeable release;
  private final String action;
  private final long deadline;

  /** Closing it runs {@code release}. The action follows "Cannot" in a message. */
  public Download(InputStream body, Closeable release, String action, Duration timeout) {
    this.body = body;
    this.release = release;
    this.action = action;
    this.deadline = System.nanoTime() + timeout.toNanos() * TIMEOUTS_ALLOWED;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] buffer, int offset, int length) {
    try {
      if (System.nanoTime() - deadline > 0) {
        throw new SocketTimeoutException();
      }
      return body.read(buffer, offset, length);
    } catch (IOException | RuntimeException e) {
      throw Failures.noAnswer(action, e);
    }
  }

  @Override
  public void close() {
    try {
      release.close();
    } catch (IOException e) {
      // What was read is good, and the client discards the connection.
    }
  }
}
