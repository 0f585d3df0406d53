package io.bergwatch.cli.scan;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.bergwatch.support.text.Text;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Tells a person that long work goes on. Short work says nothing. */
public final class ProgressLine implements LakeScan.Listener, AutoCloseable {
  private static final String ERASE_LINE = "\r\033[K";

  private final PrintWriter out;
  private final boolean terminal;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private int read;
  private int found;
  private boolean shown;
  private boolean closed;

  /** A terminal has one line redrawn; a log gets a new one now and then. */
  public ProgressLine(PrintWriter out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
    long period = terminal ? 200 : 10_000;
    var unused =
        timer.scheduleAtFixedRate(this::show, Math.max(1_000, period), period, MILLISECONDS);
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
    timer.shutdown();
    if (shown && terminal) {
      out.print(ERASE_LINE);
      out.flush();
    }
  }
}
