package io.bergwatch.pipeline.poll;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.event.Poll;
import io.bergwatch.model.policy.Policy;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.status.Snoozes;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.uniform.UniformLag;
import io.bergwatch.source.PollResult;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.history.TableReader;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One poll of one table: what to ask, what to read, and whether the result is news.
 *
 * @param status the table's status from before the poll began; null for a table not seen yet
 */
record PollAttempt(
    TableName table, Resolved policy, @Nullable TableStatus status, Instant startedAt) {
  /** A policy, with the digest by which a status remembers it. */
  record Resolved(Policy value, String digest) {
    Resolved(Policy value) {
      this(value, TableStatus.digest(value));
    }
  }

  /** Asks the catalog about the tables of one batch. If that fails, it fails for each of them. */
  static Function<TableName, Lookup> locate(Catalog catalog, Collection<PollAttempt> visits) {
    List<TableName> tables = new ArrayList<>(visits.size());
    Map<TableName, String> tags = new HashMap<>(visits.size() * 2);
    for (PollAttempt visit : visits) {
      tables.add(visit.table());
      String tag = visit.knownTag();
      if (tag != null) {
        tags.put(visit.table(), tag);
      }
    }
    try {
      Map<TableName, Lookup> answers = catalog.locate(tables, tags);
      return table -> requireNonNull(answers.get(table));
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      PollResult.Failed failure = PollResult.Failed.of(e);
      Lookup failed = new Lookup.Failed(new ReadException(failure.problem(), failure.retryAfter()));
      return table -> failed;
    }
  }

  /** The tag to show the catalog; null when the metadata must be read even if it is unchanged. */
  private @Nullable String knownTag() {
    TableFacts cursor = cursor();
    if (cursor == null) {
      return null;
    }
    boolean scopeMayDiffer =
        !cursor.branch().equals(policy.value().branch())
            || cursor.delta() != null
            || policy.value().uniform().deltaLog() != null;
    return scopeMayDiffer && policyChanged() ? null : cursor.tag();
  }

  /** Whether {@link #read} will go to the table's storage. */
  boolean needsFiles(Lookup lookup) {
    TableFacts cursor = cursor();
    return lookup instanceof Lookup.Found
        || (lookup instanceof Lookup.Unchanged && cursor != null && TableReader.probes(cursor));
  }

  /** Follows up the catalog's answer. Whatever goes wrong is this table's failure alone. */
  PollResult read(Lookup lookup, Catalog catalog) {
    if (lookup instanceof Lookup.Failed failed) {
      return PollResult.Failed.of(failed.cause());
    }
    if (!needsFiles(lookup)) {
      return lookup instanceof Lookup.Missing ? new PollResult.Missing() : PollResult.UNCHANGED;
    }
    try {
      Pointer pointer = lookup instanceof Lookup.Found found ? found.pointer() : null;
      ReadScope scope = ReadScope.of(policy.value());
      return new PollResult.Read(
          TableReader.read(pointer, cursor(), catalog.storage(table), scope).orElse(null));
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return PollResult.Failed.of(e);
    }
  }

  /** What is wrong with the table after that reading, be it only with its Delta log. */
  @Nullable Problem problem(PollResult reading) {
    if (reading instanceof PollResult.Read read) {
      TableFacts facts = read.observation() == null ? cursor() : read.observation().facts();
      return facts == null ? null : UniformLag.problem(facts, policy.value().uniform());
    }
    return reading instanceof PollResult.Failed failed ? failed.problem() : null;
  }

  /**
   * The event to send. There is none while the status still says all there is to say, which is why
   * an unchanged table costs Kafka nothing.
   */
  Optional<Event.Polled> report(
      PollResult reading, boolean widespread, Snoozes snoozes, Instant now) {
    if (!isNews(reading, widespread, snoozes, now)) {
      return Optional.empty();
    }
    Poll poll =
        new Poll(
            table,
            status == null ? 0 : status.revision(),
            startedAt,
            now,
            policy.value(),
            snoozes.until(table, now));
    if (reading instanceof PollResult.Read read) {
      return Optional.of(new Event.Read(poll, read.observation(), widespread));
    }
    return Optional.of(
        reading instanceof PollResult.Failed failed
            ? new Event.ReadFailed(poll, failed.problem(), widespread)
            : new Event.NotFound(poll));
  }

  private boolean isNews(PollResult reading, boolean widespread, Snoozes snoozes, Instant now) {
    if (status == null) {
      return !(reading instanceof PollResult.Missing);
    }
    boolean moved =
        reading instanceof PollResult.Read read
            ? read.observation() != null || status.droppedAt() != null
            : reading instanceof PollResult.Missing && status.droppedAt() == null;
    return moved
        || failureDiffers(status.failure(), reading, widespread)
        || policyChanged()
        || (status.recheckAt() != null && startedAt.isAfter(status.recheckAt()))
        || (status.incidents().withheld()
            && !Objects.equals(status.snoozedUntil(), snoozes.until(table, now)));
  }

  /** Messages are not compared: some carry a request id, and would be news every time. */
  private boolean failureDiffers(@Nullable Failure known, PollResult reading, boolean widespread) {
    Problem problem = problem(reading);
    if (known == null || problem == null) {
      return known != null || problem != null;
    }
    return known.problem().code() != problem.code()
        || known.widespread() != widespread
        || (known.partial() && reading instanceof PollResult.Failed);
  }

  private boolean policyChanged() {
    return status != null && !status.policyDigest().equals(policy.digest());
  }

  private @Nullable TableFacts cursor() {
    return status == null ? null : status.facts();
  }
}
