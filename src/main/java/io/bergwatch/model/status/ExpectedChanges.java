package io.bergwatch.model.status;

import static java.util.Comparator.comparing;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.event.ExpectedChange;
import io.bergwatch.model.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The announcements of planned changes, of which some may have run out. */
@JsonTypeName("expected_changes")
public record ExpectedChanges(List<ExpectedChange> changes) implements Status {
  public static final ExpectedChanges NONE = new ExpectedChanges(List.of());

  /** A change that was made in time may be read much later, as after an outage. */
  private static final Duration KEPT_AFTER_END = Duration.ofDays(1);

  public List<ExpectedChange> activeAt(Instant now) {
    return changes.stream().filter(change -> change.until().isAfter(now)).toList();
  }

  /** Of those that match the table, the one that ends last. */
  public Optional<ExpectedChange> latestFor(TableName table) {
    return changes.stream()
        .filter(change -> change.pattern().matches(table))
        .max(comparing(ExpectedChange::until));
  }

  /** Replaces an earlier announcement for the same pattern, and forgets those long over. */
  public ExpectedChanges with(ExpectedChange added) {
    return new ExpectedChanges(
        Stream.concat(
                changes.stream().filter(change -> !change.pattern().equals(added.pattern())),
                Stream.of(added))
            .filter(change -> change.until().plus(KEPT_AFTER_END).isAfter(added.at()))
            .toList());
  }
}
