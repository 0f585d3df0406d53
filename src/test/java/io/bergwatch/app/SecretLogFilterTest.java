package io.bergwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.support.secret.Secrets;
import java.io.IOException;
import java.util.logging.Level;
import org.jboss.logmanager.ExtLogRecord;
import org.jboss.logmanager.formatters.PatternFormatter;
import org.junit.jupiter.api.Test;

class SecretLogFilterTest {
  @Test
  void masksASecretInAParameterAndInACause() {
    String secret = Secrets.register("marker-in-the-log");
    ExtLogRecord record =
        new ExtLogRecord(Level.WARNING, "sent %s", ExtLogRecord.FormatStyle.PRINTF, "");
    record.setParameters(new Object[] {"100% " + secret});
    record.setThrown(new IOException("failed", new IllegalStateException("bad token " + secret)));

    assertThat(new SecretLogFilter().isLoggable(record)).isTrue();

    assertThat(new PatternFormatter("%s%e").format(record))
        .contains("sent 100% [redacted]", "bad token [redacted]")
        .doesNotContain(secret);
  }
}
