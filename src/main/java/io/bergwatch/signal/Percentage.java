package io.bergwatch.signal;

import io.bergwatch.support.yaml.YamlValue;
import java.math.BigDecimal;

/** A percentage below 100, as it was typed. */
public record Percentage(BigDecimal value) {
  /** The sign is required, because 0.5 could be a half or a half of a percent. */
  public static Percentage read(YamlValue value, String key, String example) {
    String text = value.text();
    if (!text.matches("\\d{1,2}(\\.\\d{1,6})?\\h?%")) {
      throw value.error(
          "%s: '%s' is invalid: write a percentage below 100%%, such as %s, or none"
              .formatted(key, text, example));
    }
    return new Percentage(
        new BigDecimal(
            new BigDecimal(text.replaceAll("[%\\h]", "")).stripTrailingZeros().toPlainString()));
  }

  /** From 0 to 1. */
  public double share() {
    return value.movePointLeft(2).doubleValue();
  }

  @Override
  public String toString() {
    return value.toPlainString() + "%";
  }
}
