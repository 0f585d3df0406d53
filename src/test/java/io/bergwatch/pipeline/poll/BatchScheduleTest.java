package io.bergwatch.pipeline.poll;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchScheduleTest {
  private static final Duration INTERVAL = Duration.ofSeconds(30);

  @Test
  void slotsAreOneIntervalApartAndNeverFurtherAway() {
    BatchSchedule rota = new BatchSchedule("lake.sales.orders", INTERVAL);
    long first = rota.slotAfter(1_000_000);

    assertThat(first).isBetween(1_000_001L, 1_030_000L);
    assertThat(rota.slotAfter(first - 1)).isEqualTo(first);
    assertThat(rota.slotAfter(first)).isEqualTo(first + 30_000);
  }

  @Test
  void similarNamesAreSpreadOverTheInterval() {
    Map<Long, Long> perSecond =
        IntStream.range(0, 30_000)
            .mapToObj(
                number ->
                    new BatchSchedule("lake.sales.t" + number, INTERVAL).slotAfter(-1) / 1_000)
            .collect(groupingBy(second -> second, counting()));

    assertThat(perSecond.values()).hasSize(30).allMatch(count -> count > 800 && count < 1_200);
  }

  @Test
  void backsOffWithJitterButNeverBeyondAMinute() {
    BatchSchedule rota = new BatchSchedule("lake.sales.orders", Duration.ofSeconds(20));

    assertThat(rota.retryAfter(0, 1)).isEqualTo(rota.slotAfter(0));
    assertThat(IntStream.range(0, 200).mapToObj(i -> rota.retryAfter(0, 99)).collect(toSet()))
        .hasSizeGreaterThan(1)
        .allMatch(due -> due <= 60_000);
  }
}
