package io.bergwatch.pipeline.poll;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class EventWindowTest {
  private final AtomicInteger checks = new AtomicInteger();

  @Test
  void waitsUntilTheEventThatLeavesTheWindowIsApplied() {
    EventWindow window = new EventWindow(2, Duration.ofHours(1));
    window.add(() -> checks.incrementAndGet() < 3);
    window.add(() -> true);
    assertThat(checks).hasValue(0);

    window.add(() -> true);

    assertThat(checks).hasValue(3);
  }

  @Test
  void givesUpOnAnEventThatIsTooOld() {
    EventWindow window = new EventWindow(1, Duration.ZERO);
    window.add(() -> checks.incrementAndGet() > 0);

    window.add(() -> true);

    assertThat(checks).hasValue(1);
  }

  @Test
  void stopsWaitingWhenItsPollerIsClosed() {
    EventWindow window = new EventWindow(1, Duration.ofHours(1));
    window.add(() -> true);
    Thread.currentThread().interrupt();

    window.add(() -> true);

    assertThat(Thread.interrupted()).isTrue();
  }
}
