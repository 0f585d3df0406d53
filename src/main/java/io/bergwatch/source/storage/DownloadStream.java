package io.bergwatch.source.storage;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import org.apache.commons.io.IOUtils;

/** An HTTP body that throws a {@link ReadException}, so a broken connection is no corrupt file. */
public final class DownloadStream extends InputStream {
  /** A large file may need more than one timeout, but a slow one must not block for ever. */
  private static final int MAX_TIMEOUTS = 10;

  private final InputStream body;
  private final Closeable release;
  private final String action;
  private final long deadline;

  /** {@link #close} closes {@code release}. The action follows "Cannot" in a message. */
  public DownloadStream(InputStream body, Closeable release, String action, Duration timeout) {
    this.body = body;
    this.release = release;
    this.action = action;
    this.deadline = System.nanoTime() + timeout.toNanos() * MAX_TIMEOUTS;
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
      throw Failures.noResponse(action, e);
    }
  }

  /** A failure does not matter: the data read is valid, and the connection is discarded. */
  @Override
  public void close() {
    IOUtils.closeQuietly(release);
  }
}
