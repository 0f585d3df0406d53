package io.bergwatch.cli.scan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.RateLimiter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatienceTest {
  private final Patience patience = new Patience(new RateLimiter(1_000));
  private int requests;

  private String failTimes(int times, Reason reason) {
    int last = requests + times;
    return patience.attempt(
        () -> {
          if (++requests <= last) {
            throw new ReadException(reason, "It failed.");
          }
          return "answer";
        });
  }

  @Test
  void triesAgainOnlyWhereThatCanHelp() {
    assertThat(failTimes(3, Reason.THROTTLED)).isEqualTo("answer");
    assertThat(failTimes(1, Reason.SERVER_ERROR)).isEqualTo("answer");
    assertThatThrownBy(() -> failTimes(1, Reason.DENIED)).hasMessage("It failed.");
    assertThat(requests).isEqualTo(7);
  }

  @ParameterizedTest
  @CsvSource({"TIMEOUT, 25", "CORRUPT, 100"})
  void givesUpOnACatalogAndNeverForItsTablesOwnFaults(Reason reason, int sent) {
    for (int table = 0; table < 100; table++) {
      assertThat(
              catchThrowableOfType(ReadException.class, () -> failTimes(1, reason))
                  .problem()
                  .code())
          .isEqualTo(reason);
    }
    assertThat(requests).isEqualTo(sent);
  }
}
