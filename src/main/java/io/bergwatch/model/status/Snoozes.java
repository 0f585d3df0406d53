package io.bergwatch.model.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.event.Snooze;
import io.bergwatch.model.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The snoozes of patterns, of which some may have run out. */
@JsonTypeName("snoozes")
public record Snoozes(List<Snooze> snoozes) implements Status {
  public static final Snoozes NONE = new Snoozes(List.of());

  public List<Snooze> activeAt(Instant now) {
    return snoozes.stream().filter(snooze -> snooze.until().isAfter(now)).toList();
  }

  /** When the last snooze that covers the table ends; null if none does. */
  public @Nullable Instant until(TableName table, Instant now) {
    Instant latest = null;
    for (Snooze snooze : snoozes) {
      if (snooze.until().isAfter(requireNonNullElse(latest, now))
          && snooze.pattern().matches(table)) {
        latest = snooze.until();
      }
    }
    return latest;
  }

  /** Replaces an earlier snooze of the same pattern, and forgets those that have run out. */
  public Snoozes with(Snooze added) {
    return new Snoozes(
        Stream.concat(
                snoozes.stream().filter(snooze -> !snooze.pattern().equals(added.pattern())),
                Stream.of(added))
            .filter(snooze -> snooze.until().isAfter(added.at()))
            .toList());
  }
}
