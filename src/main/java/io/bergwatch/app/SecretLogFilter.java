package io.bergwatch.app;

import io.bergwatch.support.secret.Secrets;
import io.quarkus.bootstrap.logging.InitialConfigurator;
import io.quarkus.logging.LoggingFilter;
import java.util.logging.Filter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jboss.logmanager.ExtLogRecord;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.jboss.logmanager.handlers.ConsoleHandler;

/** Masks secrets in every log record, whichever library wrote it, its stack trace included. */
@LoggingFilter(name = "secrets")
public final class SecretLogFilter implements Filter {
  /** Until Quarkus starts, if it does, bergwatch's own warnings are printed and nothing else is. */
  public static void toStandardError() {
    ConsoleHandler console =
        new ConsoleHandler(
            ConsoleHandler.Target.SYSTEM_ERR, new PatternFormatter("bergwatch: %s%n"));
    SecretLogFilter secrets = new SecretLogFilter();
    console.setFilter(
        record -> record.getLoggerName().startsWith("io.bergwatch") && secrets.isLoggable(record));
    java.util.logging.Logger.getLogger("").setLevel(Level.WARNING);
    InitialConfigurator.DELAYED_HANDLER.setHandlers(new Handler[] {console});
  }

  @Override
  @SuppressWarnings("deprecation") // The replacement would need a formatter, which a filter lacks.
  public boolean isLoggable(LogRecord record) {
    if (!(record instanceof ExtLogRecord entry)) {
      return false;
    }
    String message = Secrets.redact(String.valueOf(entry.getFormattedMessage()));
    if (entry.getThrown() != null) {
      String trace = ExceptionUtils.getStackTrace(entry.getThrown());
      String clean = Secrets.redact(trace);
      if (!clean.equals(trace)) {
        message += System.lineSeparator() + clean;
        entry.setThrown(null);
      }
    }
    entry.setMessage(message, ExtLogRecord.FormatStyle.NO_FORMAT);
    entry.setParameters(null);
    return true;
  }
}
