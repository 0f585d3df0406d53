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
      assertThat(throttling.turnedAway(BROKEN, Duration.ZERO)).isPresent();
    }
  }

  @Test
  void aTableThatAloneIsAlwaysTurnedAwayComesToCountAsFailing() {
    for (int i = 0; i < 5; i++) {
      assertThat(throttling.turnedAway(BROKEN, Duration.ZERO)).isPresent();
      throttling.served(SOUND);
    }

    assertThat(throttling.turnedAway(BROKEN, Duration.ZERO)).isEmpty();
    throttling.served(BROKEN);
    assertThat(throttling.turnedAway(BROKEN, Duration.ZERO)).isPresent();
  }
}
