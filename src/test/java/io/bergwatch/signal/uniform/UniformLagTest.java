package io.bergwatch.signal.uniform;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.table.Activity;
import io.bergwatch.model.table.DeltaFacts;
import io.bergwatch.model.table.LastChange;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UniformLagTest {
  private static final Instant SIX = Instant.parse("2026-03-02T06:00:00Z");
  private static final Instant SEVEN = SIX.plusSeconds(3_600);

  private static DeltaFacts facts(boolean enabled, Long converted, Instant affecting) {
    LastChange oldest = new LastChange(LastChange.Bound.EXACT, SIX);
    Activity activity = Activity.of(oldest);
    DeltaFacts.Bookmark bookmark = new DeltaFacts.Bookmark(null, null, null, false, false);
    return new DeltaFacts(
        "log",
        converted,
        Instant.EPOCH,
        null,
        new DeltaFacts.Log("id", enabled, 9, activity, activity, oldest, affecting, bookmark),
        null,
        null);
  }

  @ParameterizedTest
  @CsvSource({
    "true, 9, IN_SYNC, 0, 0, false",
    "true, 4, BEHIND, 5, 3600, true",
    "true, , NEVER_CONVERTED, 10, 3600, true",
    "false, 4, OFF, 5, 3600, false",
    "false, , OFF, , , false",
  })
  void measuresFromTheOldestUnconvertedCommit(
      boolean enabled,
      Long converted,
      UniformState state,
      Long versions,
      Long seconds,
      boolean hasDeadline) {
    UniformLag lag = UniformLag.measure(facts(enabled, converted, SIX), null, SEVEN);
    assertThat(lag.state()).isEqualTo(state);
    assertThat(lag.versions()).isEqualTo(versions);
    assertThat(lag.age(SEVEN).map(Duration::toSeconds)).isEqualTo(Optional.ofNullable(seconds));
    assertThat(lag.deadline(UniformRule.DEFAULT).isPresent()).isEqualTo(hasDeadline);
  }

  @Test
  void harmlessLagHasNoDeadline() {
    assertThat(UniformLag.measure(facts(true, 4L, null), null, SEVEN).deadline(UniformRule.DEFAULT))
        .isEmpty();
  }

  @Test
  void aFastClockCannotPutOffTheDeadline() {
    DeltaFacts tomorrow = facts(true, 4L, SIX.plus(Duration.ofDays(1)));
    UniformLag later = UniformLag.measure(tomorrow, UniformLag.measure(tomorrow, null, SIX), SEVEN);
    assertThat(later.deadline(UniformRule.DEFAULT)).contains(SIX.plus(Duration.ofMinutes(15)));
  }

  @Test
  void aLogThatCannotBeReadHasNoLagRatherThanZero() {
    UniformLag lag =
        UniformLag.measure(
            new DeltaFacts("log", 4L, null, null, null, new Problem(Reason.DENIED, "No."), null),
            null,
            SEVEN);
    assertThat(lag.state()).isEqualTo(UniformState.UNKNOWN);
    assertThat(lag.versions()).isNull();
    assertThat(lag.age(SEVEN)).isEmpty();
  }
}
