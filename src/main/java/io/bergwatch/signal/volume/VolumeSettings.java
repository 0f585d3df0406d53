package io.bergwatch.signal.volume;

import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;

/** Reads the values under {@code volume}. */
public final class VolumeSettings {
  private VolumeSettings() {}

  /** The sign is required, because 0.5 could be a half or a half of a percent. */
  public static int percent(YamlValue value) {
    String text = value.text();
    if (!text.matches("\\d{1,2} ?%")) {
      throw value.error(
          "max-drop: '" + text + "' will not do: write a whole percentage from 0% to 99%, or none");
    }
    return Integer.parseInt(text.replace("%", "").strip());
  }

  /** Loads repeat by the day, so other periods would not compare with each other. */
  public static Duration period(YamlValue value) {
    Duration period = value.as(Durations::parsePositive);
    long hours = period.toHours();
    if (!period.equals(Duration.ofHours(hours)) || (24 % hours != 0 && hours % 24 != 0)) {
      throw value.error("period: give whole days, or hours that divide a day, as in 1h, 6h or 1d");
    }
    return period;
  }
}
