package io.bergwatch.cli.scan;

import io.bergwatch.support.text.Text;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;

/** Tells a person that long work goes on. Short work says nothing. */
public final class ProgressLine implements LakeScan.Listener, AutoCloseable {
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter out;
  private final boolean terminal;
  private final Timer timer = new Timer("progress", /* isDaemon= */ true);
  private int read;
  private int found;
  private boolean shown;
  private boolean closed;

  /** A terminal has one line redrawn; a log gets a new one now and then. */
  public ProgressLine(PrintWriter out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            show();
          }
        },
        terminal ? 1_000 : 10_000,
        terminal ? 200 : 10_000);
  }

  @Override
  public synchronized void progressed(int tablesRead, int tablesFound) {
    read = Math.max(read, tablesRead);
    found = Math.max(found, tablesFound);
  }

  synchronized void show() {
    if (closed) {
      return;
    }
    String text =
        found == 0
            ? "Looking for tables"
            : String.format(Locale.ROOT, "Read %,d of %s", read, Text.count(found, "table"));
    out.print(terminal ? ERASE_LINE + text : text + System.lineSeparator());
    out.flush();
    shown = true;
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    if (shown && terminal) {
      out.print(ERASE_LINE);
      out.flush();
    }
  }
}
