package io.bergwatch.web.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ExpositionTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 1, -1, 9, 10, 999, 1_000, -1_005, Long.MAX_VALUE / 2_000_000})
  void spansAreWrittenInSecondsToTheMillisecond(long millis) {
    assertThat(written(Duration.ofMillis(millis)))
        .isEqualTo(BigDecimal.valueOf(millis, 3).toPlainString());
  }

  @ParameterizedTest
  @ValueSource(longs = {0, -7, 10, Long.MAX_VALUE, Long.MIN_VALUE})
  void wholeNumbersAreWrittenWhole(long number) {
    assertThat(written(number)).isEqualTo(Long.toString(number));
  }

  @Test
  void anExtremeTimestampDoesNotBreakTheScrape() {
    assertThat(
            written(
                Duration.between(
                    Instant.ofEpochMilli(Long.MIN_VALUE), Instant.EPOCH.plusSeconds(1))))
        .isEqualTo("9223372036854776");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "gzip|true",
        "deflate, GZIP;q=0.5|true",
        "gzip;q=1.0|true",
        "gzip;q=0|false",
        "gzip;q=0.0, br|false",
        "identity|false",
        "|false"
      })
  void gzipIsUsedOnlyWhenAskedFor(String header, boolean accepted) {
    assertThat(Gzip.acceptedBy(header)).isEqualTo(accepted);
  }

  private static String written(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Exposition out = new Exposition(bytes);
    out.single(Family.gauge("x", "X."), value);
    out.flush();
    String text = bytes.toString(UTF_8);
    return text.substring(text.lastIndexOf(' ')).strip();
  }
}
