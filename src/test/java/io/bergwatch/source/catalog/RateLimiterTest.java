package io.bergwatch.source.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RateLimiterTest {
  private final AtomicLong nanos = new AtomicLong();
  private final RateLimiter pacer = new RateLimiter(100, nanos::get);

  @Test
  void keepsToTheRateAndSavesUpNoBurst() {
    assertThat(passedIn(10)).isEqualTo(1_000);
    nanos.addAndGet(Duration.ofHours(1).toNanos());
    assertThat(passedIn(1)).isBetween(100L, 105L);
  }

  @Test
  void aReplicaTakesOnlyItsShare() {
    pacer.share(0.25);
    assertThat(passedIn(10)).isEqualTo(250);
  }

  @Test
  void throttlingPausesAsAskedThenHalvesTheRateWhichRecovers() {
    pacer.throttled(Duration.ofSeconds(3));
    pacer.throttled(Duration.ZERO);

    assertThat(passedIn(3)).isZero();
    assertThat(passedIn(1)).isBetween(50L, 60L);
    passedIn(4);
    assertThat(passedIn(1)).isBetween(99L, 101L);
  }

  @Test
  void aCatalogThatThrottlesEverythingGetsFewerAndFewerRequests() {
    while (nanos.get() < Duration.ofMinutes(10).toNanos()) {
      long wait = pacer.tryPass();
      nanos.addAndGet(wait);
      if (wait == 0) {
        pacer.throttled(Duration.ZERO);
      }
    }

    assertThat(pacer.requests()).isBetween(40L, 90L);
  }

  private long passedIn(int seconds) {
    long before = pacer.requests();
    long end = nanos.get() + Duration.ofSeconds(seconds).toNanos();
    while (nanos.get() < end) {
      nanos.set(Math.min(end, nanos.get() + pacer.tryPass()));
    }
    return pacer.requests() - before;
  }
}
