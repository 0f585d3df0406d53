package io.bergwatch.model.lineage;

import io.bergwatch.model.incident.IncidentKind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The attributions of a table's findings.
 *
 * @param awaitedSince since when an incident has been kept from opening, because its finding has
 *     none yet
 * @param firstSight whether that was on the table's first read
 */
public record Attributions(
    List<Attribution> all, @Nullable Instant awaitedSince, boolean firstSight) {
  public static final Attributions NONE = new Attributions(List.of(), null, false);

  public Optional<Attribution> of(IncidentKind kind) {
    return all.stream().filter(each -> each.kind().equals(kind)).findAny();
  }
}
