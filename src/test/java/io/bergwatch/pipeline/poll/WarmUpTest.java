package io.bergwatch.pipeline.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.config.TestConfiguration;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class WarmUpTest {
  @Test
  void getsAsFarAsAnIncident() {
    WarmUp warmUp = new WarmUp(TestConfiguration.policy(""), Clock.systemUTC());

    assertThat(warmUp.run())
        .singleElement()
        .asString()
        .contains("schema_drift", "`id` was dropped");
  }
}
