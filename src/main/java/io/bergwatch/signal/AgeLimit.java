package io.bergwatch.signal;

import io.bergwatch.support.text.Durations;
import io.bergwatch.support.yaml.YamlSection;
import io.bergwatch.support.yaml.YamlValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A longest allowed span: {@code 2h}, or {@code {warning: 2h, critical: 6h}}.
 *
 * @param span null for {@code auto}
 * @param criticalAfter how long after {@code span} the second threshold lies
 */
public record AgeLimit(@Nullable Duration span, @Nullable Duration criticalAfter) {
  private static final String AUTO = "auto";

  /** A limit, or the word that has it learned. */
  public static AgeLimit readOrAuto(YamlValue value) {
    return value.isMap() ? read(value) : value.as(AgeLimit::parseOrAuto);
  }

  public static AgeLimit parseOrAuto(String text) {
    return new AgeLimit(text.strip().equalsIgnoreCase(AUTO) ? null : Durations.parse(text), null);
  }

  public static AgeLimit read(YamlValue value) {
    if (!value.isMap()) {
      return new AgeLimit(value.as(Durations::parse), null);
    }
    YamlSection levels = value.section(List.of("warning", "critical"));
    Duration warning = levels.required("warning", "2h").as(Durations::parse);
    YamlValue critical = levels.required("critical", "6h");
    Duration further = critical.as(Durations::parse).minus(warning);
    if (further.isNegative() || further.isZero()) {
      throw critical.error("critical must be longer than warning: raise it, or swap the two");
    }
    return new AgeLimit(warning, further);
  }

  /** The time from the warning to critical, from either of the two ways to set it. */
  public static @Nullable Duration criticalAfter(
      SettingValues values, Setting<AgeLimit> limit, Setting<Optional<Duration>> explicit) {
    return values
        .get(explicit)
        .orElseGet(() -> values.get(limit).map(AgeLimit::criticalAfter))
        .orElse(null);
  }

  /** Refuses a rule that sets that time in both ways. */
  public static void checkCritical(
      SettingValues values, Setting<AgeLimit> limit, Setting<?> explicit, YamlValue rule) {
    if (values.get(limit).map(AgeLimit::criticalAfter).isPresent() && values.has(explicit)) {
      throw rule.error("critical and critical-after exclude each other: keep one of them");
    }
  }

  @Override
  public String toString() {
    if (span == null) {
      return AUTO;
    }
    return criticalAfter == null
        ? Durations.print(span)
        : "warning %s, critical %s"
            .formatted(Durations.print(span), Durations.print(span.plus(criticalAfter)));
  }
}
