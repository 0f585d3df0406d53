package io.bergwatch.web.api;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Progress;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.table.Warning;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SelfCheckTest {
  @AutoClose private TestApi api;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    api = new TestApi(folder);
  }

  @Test
  void aCatalogIsABlindSpotUntilItIsListedAndRead() {
    assertThat(blindSpotsAfterHeartbeat(true, 0, List.of())).containsExactly("catalog_starting");
    assertThat(blindSpotsAfterHeartbeat(false, 7, List.of())).containsExactly("unread_tables");
    assertThat(blindSpotsAfterHeartbeat(false, 0, List.of())).isEmpty();
  }

  @Test
  void whatThePollersFindInTheConfigurationIsABlindSpot() {
    assertThat(blindSpotsAfterHeartbeat(false, 0, List.of(new Warning("unheard_tables", ""))))
        .containsExactly("unheard_tables");
  }

  @Test
  void aDiskThatIsNearlyFullIsAProblem() {
    api.freeBytes = 1L << 30;

    assertThat(api.selfCheck.report().problems())
        .map(Warning::code)
        .containsExactly("disk_nearly_full");
  }

  private List<String> blindSpotsAfterHeartbeat(boolean listing, int unread, List<Warning> found) {
    List<Progress> shards = List.of(new Progress(0, 7, api.now, unread));
    api.pipeline.send(
        new Event.Heartbeat(
            "lake",
            "directory",
            api.now,
            Alerting.DEFAULT,
            Duration.ZERO,
            shards,
            null,
            null,
            listing,
            found));
    return api.selfCheck.report().blindSpots().stream().map(Warning::code).toList();
  }
}
