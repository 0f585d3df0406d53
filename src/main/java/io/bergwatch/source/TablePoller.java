package io.bergwatch.source;

import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.toMap;

import io.bergwatch.model.event.Outage;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.status.CatalogStatus;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.ReadScope;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.PollResult.Outcome;
import io.bergwatch.source.catalog.Catalog;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.RateLimiter;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.history.TableReader;
import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.manifest.ManifestRequest;
import io.bergwatch.source.manifest.ManifestScanner;
import io.bergwatch.source.storage.Storage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Lists and reads the tables of one catalog, for the service and for every command. It keeps to the
 * catalog's rate limit, slows down when throttled, and reports each result to the outage detector.
 * It never waits to try again: its callers decide when to.
 */
public final class TablePoller implements AutoCloseable {
  /**
   * One table to poll.
   *
   * @param cursor what the last read found; null at first sight
   * @param knownTag null when the metadata must be read even if it is unchanged
   */
  public record Request(
      TableName table,
      ReadScope scope,
      @Nullable TableFacts cursor,
      @Nullable String knownTag,
      Instant startedAt) {
    /** The same, with the metadata read even if it is unchanged. */
    public Request withoutTag() {
      return new Request(table, scope, cursor, null, startedAt);
    }

    /** Whether the poll will go on to the table's storage after that answer from the catalog. */
    public boolean needsFiles(Lookup lookup) {
      return lookup instanceof Lookup.Found
          || (lookup instanceof Lookup.Unchanged
              && cursor != null
              && TableReader.needsDeltaProbe(cursor));
    }

    /**
     * Null unless the scope asks about manifests, and the poll loaded the metadata and its whole
     * history.
     */
    public @Nullable ManifestRequest manifestsAfter(Lookup lookup, PollResult result) {
      boolean complete =
          result.outcome() == Outcome.READ
              && (result.observation() == null || result.observation().complete());
      return complete && scope.manifests() != null && lookup instanceof Lookup.Found found
          ? new ManifestRequest(
              table, scope.manifests(), found.pointer().tag(), result.branch(), startedAt)
          : null;
    }
  }

  /** A table of another format can become an Iceberg table, as when UniForm is turned on. */
  public static final Duration OTHER_FORMAT_RECHECK = Duration.ofHours(1);

  private final Map<TableName, Instant> otherFormats = new ConcurrentHashMap<>();
  private final RateLimiter limiter;
  private final Catalog catalog;
  private final OutageDetector outages;
  private final Throttling throttling;
  private final Clock clock;

  public TablePoller(RateLimiter limiter, Catalog catalog, OutageDetector outages, Clock clock) {
    this.limiter = limiter;
    this.catalog = catalog;
    this.outages = outages;
    this.throttling = new Throttling(limiter);
    this.clock = clock;
  }

  public Catalog catalog() {
    return catalog;
  }

  public OutageDetector outages() {
    return outages;
  }

  /** The tables, less those known to be of other formats. Fails with a {@link ReadException}. */
  public Catalog.Listing list() {
    Instant startedAt = clock.instant();
    try {
      Catalog.Listing listing = catalog.list();
      outages.listed();
      if (listing.incomplete() != null && listing.incomplete().code() == Reason.THROTTLED) {
        limiter.throttled(Duration.ZERO);
      }
      otherFormats.values().removeIf(startedAt.minus(OTHER_FORMAT_RECHECK)::isAfter);
      return new Catalog.Listing(
          listing.tables().stream().filter(not(otherFormats::containsKey)).toList(),
          listing.incomplete());
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      ReadException failure = asReadException(e);
      outages.listingFailed(failure.problem(), startedAt);
      if (failure.problem().code() == Reason.THROTTLED) {
        limiter.throttled(failure.retryAfter());
      }
      throw failure;
    }
  }

  /** Asks the catalog about the tables of one batch. If that fails, it fails for each of them. */
  public Map<TableName, Lookup> locate(Collection<Request> requests) {
    List<TableName> tables = new ArrayList<>(requests.size());
    Map<TableName, String> tags = new HashMap<>(requests.size() * 2);
    for (Request request : requests) {
      tables.add(request.table());
      if (request.knownTag() != null) {
        tags.put(request.table(), request.knownTag());
      }
    }
    try {
      return catalog.locate(tables, tags);
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      Lookup failed = new Lookup.Failed(asReadException(e));
      return tables.stream().collect(toMap(table -> table, table -> failed));
    }
  }

  /** Follows up the catalog's answer. Whatever goes wrong is this table's failure alone. */
  public PollResult read(Request request, Lookup lookup) {
    if (lookup instanceof Lookup.Failed failed) {
      return failed(request, Outcome.FAILED, null, failed.cause());
    }
    if (lookup instanceof Lookup.OtherFormat) {
      return otherFormat(request);
    }
    Observation observation = null;
    Branch branch = null;
    try {
      if (request.needsFiles(lookup)) {
        Storage storage = catalog.storage(request.table());
        Pointer pointer = lookup instanceof Lookup.Found found ? found.pointer() : null;
        if (pointer != null && request.scope().manifests() != null) {
          pointer = pointer.withMetadataRead(storage);
          branch = pointer.branch(request.scope().branch());
        }
        observation =
            TableReader.read(pointer, request.cursor(), storage, request.scope()).orElse(null);
      }
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      return failed(request, Outcome.FAILED, null, asReadException(e));
    }
    boolean missing = lookup instanceof Lookup.Missing;
    TableFacts facts = observation == null ? request.cursor() : observation.facts();
    Problem deltaProblem = missing || facts == null ? null : facts.deltaProblem(request.scope());
    if (deltaProblem != null) {
      return failed(
              request, Outcome.READ, observation, new ReadException(deltaProblem, Duration.ZERO))
          .withBranch(branch);
    }
    throttling.succeeded(request.table());
    outages.loaded(request.table());
    return new PollResult(
        missing ? Outcome.MISSING : Outcome.READ, observation, null, false, 0, branch, null);
  }

  /**
   * Reads a table's manifests until they are all read or the time is up. A failure is part of the
   * result, and is never an outage.
   *
   * @param earlier any earlier scan of the table. Only what it does not cover is read.
   */
  public ManifestScan scan(
      ManifestRequest request, @Nullable ManifestScan earlier, BooleanSupplier timeIsUp) {
    return ManifestScanner.scan(request, earlier, catalog.storage(request.table()), timeIsUp);
  }

  private PollResult otherFormat(Request request) {
    if (request.cursor() != null) {
      String message =
          request.table()
              + " is no longer an Iceberg table. Exclude it, or create it again as one.";
      return failed(request, Outcome.FAILED, null, new ReadException(Reason.UNSUPPORTED, message));
    }
    otherFormats.put(request.table(), request.startedAt());
    outages.loaded(request.table());
    return new PollResult(Outcome.OTHER_FORMAT, null, null, false, 0);
  }

  private PollResult failed(
      Request request, Outcome outcome, @Nullable Observation observation, ReadException failure) {
    Problem problem = failure.problem();
    if (problem.code() == Reason.THROTTLED) {
      outages.throttled(problem, request.startedAt());
      int attempts = throttling.throttled(request.table(), failure.retryAfter());
      Outage outage = outages.explaining(problem, clock.instant());
      boolean lasting =
          outage != null
              && outage.total()
              && request.startedAt().isAfter(outage.since().plus(CatalogStatus.SLACK));
      if (attempts < Throttling.MAX_ATTEMPTS && !lasting) {
        return new PollResult(Outcome.THROTTLED, null, problem, false, attempts);
      }
    }
    int failures = outages.failed(request.table(), problem, request.startedAt());
    boolean widespread = outages.explaining(problem, clock.instant()) != null;
    return new PollResult(outcome, observation, problem, widespread, failures);
  }

  private static ReadException asReadException(Throwable failure) {
    return failure instanceof ReadException known
        ? known
        : new ReadException(Problem.of(failure), Duration.ZERO);
  }

  @Override
  public void close() {
    catalog.close();
  }
}
