package io.bergwatch.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiskSpaceTest {
  @ParameterizedTest
  @CsvSource({
    "1024, 300, false, false",
    "1024, 200, true, false",
    "1024, 10, true, true",
    "40960, 2000, true, false",
    "1048576, 6000, false, false",
    "0, 0, false, false"
  })
  void warnsBeforeTheDiskIsFull(long totalMib, long freeMib, boolean nearlyFull, boolean full) {
    DiskSpace disk = new DiskSpace(Path.of("data"), () -> freeMib << 20, totalMib << 20);

    assertThat(List.of(disk.nearlyFull().isPresent(), disk.full().isPresent()))
        .containsExactly(nearlyFull, full);
    assertThat(disk.full().stream())
        .allMatch(message -> message.matches(".*data is full.*Free some space.*"));
  }
}
