package io.bergwatch.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.RateLimiter;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class ThrottlingTest {
  private static final TableName BROKEN = TableName.parse("lake.broken");
  private static final TableName SOUND = TableName.parse("lake.sound");

  private final Throttling throttling = new Throttling(new RateLimiter(100));

  @Test
  void noTableFailsWhileNoneIsServed() {
    for (int i = 0; i < 50; i++) {
      assertThat(throttling.throttled(BROKEN, Duration.ZERO)).isLessThan(Throttling.MAX_ATTEMPTS);
    }
  }

  @Test
  void aTableThatAloneIsAlwaysTurnedAwayComesToCountAsFailing() {
    for (int i = 0; i < 5; i++) {
      assertThat(throttling.throttled(BROKEN, Duration.ZERO)).isLessThan(Throttling.MAX_ATTEMPTS);
      throttling.succeeded(SOUND);
    }

    assertThat(throttling.throttled(BROKEN, Duration.ZERO)).isEqualTo(Throttling.MAX_ATTEMPTS);
    throttling.succeeded(BROKEN);
    assertThat(throttling.throttled(BROKEN, Duration.ZERO)).isLessThan(Throttling.MAX_ATTEMPTS);
  }
}
