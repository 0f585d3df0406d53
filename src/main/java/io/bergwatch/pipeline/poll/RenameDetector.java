package io.bergwatch.pipeline.poll;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.config.Configuration;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.status.Successor;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.ReadModel;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.catalog.CatalogSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Notices that a table's id is known under another name. The new name gets no status of its own
 * until it is clear whether the old name is gone, since it would then take over that one's.
 */
final class RenameDetector {
  /** How often to ask again. It is also how long a state may be on its way between two names. */
  static final Duration RETRY = Duration.ofSeconds(15);

  private static final Duration MAX_WAIT = Duration.ofMinutes(10);

  /** Once the old name's status is gone, its state is probably on its way to the new name. */
  private record Wait(Instant since, Instant askedAt, @Nullable Instant oldNameGoneAt) {}

  private final PollerContext context;
  private final ReadModel model;
  private final LastListing listing;
  private final Map<TableName, Wait> waits = new ConcurrentHashMap<>();
  private volatile Set<String> configuredCatalogs = Set.of();

  RenameDetector(PollerContext context, LastListing listing) {
    this.context = context;
    this.model = context.model();
    this.listing = listing;
  }

  void configure(Configuration configuration) {
    configuredCatalogs =
        configuration.catalogs().stream().map(CatalogSettings::name).collect(toSet());
    waits.keySet().removeIf(table -> !listing.has(table));
  }

  /** Tells the table's other names of it. Returns whether this poll's event must not be sent. */
  boolean mustWait(PollAttempt attempt, PollResult result, Instant now) {
    TableStatus status = attempt.status();
    String knownId = status == null ? null : status.tableId();
    String id = result.observation() == null ? knownId : result.observation().facts().tableId();
    boolean cameBack = status != null && status.presenceOrNone().renamedTo().isPresent();
    boolean usual = id == null || (id.equals(knownId) && !cameBack);
    if (usual
        || result.outcome() != PollResult.Outcome.READ
        || model.hasFirstReleaseReplicaAt(now)) {
      waits.remove(attempt.table());
      return false;
    }
    if (knownId == null || knownId.equals(id)) {
      return awaitsState(attempt.table(), requireNonNull(id), now);
    }
    otherNames(attempt.table(), requireNonNull(id))
        .filter(other -> other.table().catalog().equals(attempt.table().catalog()))
        .forEach(other -> tell(other, attempt.table(), Successor.Kind.SWAP, now));
    return false;
  }

  private boolean awaitsState(TableName table, String id, Instant now) {
    Wait wait = waits.getOrDefault(table, new Wait(now, Instant.EPOCH, null));
    List<TableStatus> candidates =
        otherNames(table, id).filter(other -> mayBeOldName(other, table, now)).toList();
    Optional<TableStatus> old =
        candidates.stream()
            .filter(other -> !isStillThere(other, wait))
            .max(comparingInt(other -> likeness(other.table(), table)));
    Wait next = null;
    if (old.isPresent()) {
      next = new Wait(wait.since(), ask(old.get(), table, wait.askedAt(), now), null);
    } else if (candidates.isEmpty() && waits.containsKey(table)) {
      Instant goneAt = requireNonNullElse(wait.oldNameGoneAt(), now);
      next =
          now.isBefore(goneAt.plus(RETRY)) ? new Wait(wait.since(), wait.askedAt(), goneAt) : null;
    }
    if (next == null || now.isAfter(wait.since().plus(MAX_WAIT))) {
      waits.remove(table);
      return false;
    }
    waits.put(table, next);
    return true;
  }

  private Stream<TableStatus> otherNames(TableName table, String id) {
    return model.tablesWithId(id).filter(other -> !other.table().equals(table));
  }

  /** One table can be in two catalogs, or be copied, so the same id is not enough. */
  private boolean mayBeOldName(TableStatus other, TableName table, Instant now) {
    Successor successor = other.presenceOrNone().successor();
    if (successor != null && successor.movedAt() != null) {
      return successor.table().equals(table) && now.isBefore(successor.movedAt().plus(RETRY));
    }
    if (!other.table().catalog().equals(table.catalog())) {
      return other.droppedAt() != null || !configuredCatalogs.contains(other.table().catalog());
    }
    return other.droppedAt() != null || !listing.has(other.table()) || listing.isNew(table);
  }

  /** Whether a poll that began after the new name was found did not miss the old one. */
  private boolean isStillThere(TableStatus other, Wait wait) {
    return configuredCatalogs.contains(other.table().catalog())
        && other.droppedAt() == null
        && other.failure() == null
        && !other.polledAt().isBefore(wait.since());
  }

  private static int likeness(TableName one, TableName other) {
    return (one.catalog().equals(other.catalog()) ? 4 : 0)
        + (one.name().equals(other.name()) ? 2 : 0)
        + (one.namespace().equals(other.namespace()) ? 1 : 0);
  }

  /** Returns when the old name was last asked. */
  private Instant ask(TableStatus old, TableName table, Instant askedAt, Instant now) {
    String catalog = old.table().catalog();
    boolean configured = configuredCatalogs.contains(catalog);
    // While the configuration is rolled out, another replica still polls under the old name.
    boolean polledElsewhere =
        !configured
            && model
                .catalog(catalog)
                .filter(each -> UnwatchedTableCleaner.isConfiguredElsewhere(each, now))
                .isPresent();
    if (polledElsewhere || now.isBefore(askedAt.plus(RETRY))) {
      return askedAt;
    }
    tell(old, table, configured ? Successor.Kind.RENAME : Successor.Kind.CATALOG_RENAME, now);
    return now;
  }

  private void tell(TableStatus old, TableName table, Successor.Kind kind, Instant now) {
    context.sendAndForget(
        new Event.FoundElsewhere(
            old.table(), requireNonNull(old.tableId()), new Successor(table, kind, now, null)));
  }
}
