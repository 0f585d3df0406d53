package io.bergwatch.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressLineTest {
  private final StringWriter text = new StringWriter();

  @Test
  void aTerminalsLineIsRedrawnAndThenErased() {
    try (ProgressLine line = new ProgressLine(new PrintWriter(text), true)) {
      line.progressed(1_200, 10_000);
      line.progressed(1_199, 10_000);
      line.show();
    }
    assertThat(text.toString()).endsWith("\r\033[KRead 1,200 of 10,000 tables\r\033[K");
  }

  @Test
  void aLogGetsWholeLinesAndNoneAfterTheEnd() {
    ProgressLine line = new ProgressLine(new PrintWriter(text), false);
    line.show();
    line.close();
    line.progressed(1, 1);
    line.show();
    assertThat(text.toString().lines()).containsOnly("Looking for tables");
  }
}
