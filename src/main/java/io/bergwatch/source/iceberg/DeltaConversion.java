package io.bergwatch.source.iceberg;

import static java.util.Comparator.naturalOrder;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Timestamps;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The table properties that a Delta-to-Iceberg converter wrote.
 *
 * @param version the converted Delta version; null before the first conversion
 * @param at the converter's own timestamp, if it wrote one
 * @param external whether the converter runs outside Delta, so the Delta log does not show it
 */
public record DeltaConversion(@Nullable Long version, @Nullable Instant at, boolean external) {
  private static final String XTABLE = "XTABLE_METADATA";
  private static final List<String> VERSION_KEYS =
      List.of("delta-version", "converted_delta_version");
  private static final List<String> TIME_KEYS =
      List.of("delta-timestamp", "converted_delta_timestamp");

  static boolean usesProperty(String property) {
    return property.equals(XTABLE)
        || VERSION_KEYS.contains(property)
        || TIME_KEYS.contains(property);
  }

  static Optional<DeltaConversion> of(Map<String, String> properties) {
    Instant at =
        TIME_KEYS.stream()
            .flatMap(key -> Timestamps.parse(properties.getOrDefault(key, "")).stream())
            .findFirst()
            .orElse(null);
    return VERSION_KEYS.stream()
        .flatMap(key -> number(properties.get(key)).stream())
        .max(naturalOrder())
        .map(version -> new DeltaConversion(version < 0 ? null : version, at, false))
        .or(() -> Optional.ofNullable(properties.get(XTABLE)).flatMap(DeltaConversion::fromXtable));
  }

  /** XTable also converts from Hudi, and its identifier is then a time, not a version. */
  private static Optional<DeltaConversion> fromXtable(String json) {
    JsonNode sync;
    try {
      sync = JsonFiles.tree(json, XTABLE);
    } catch (ReadException e) {
      return Optional.empty();
    }
    if (!sync.path("sourceTableFormat").asText("DELTA").equalsIgnoreCase("DELTA")) {
      return Optional.empty();
    }
    Instant at = Timestamps.parse(sync.path("lastInstantSynced").asText()).orElse(null);
    return number(sync.path("sourceIdentifier").asText())
        .filter(version -> version >= 0)
        .map(version -> new DeltaConversion(version, at, true));
  }

  private static Optional<Long> number(@Nullable String text) {
    return text != null && text.matches("-?[0-9]{1,18}")
        ? Optional.of(Long.valueOf(text))
        : Optional.empty();
  }
}
