package io.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.DeliveryOutcome;
import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.lineage.Run;
import io.bergwatch.model.manifest.ManifestScan;
import io.bergwatch.model.policy.Alerting;
import io.bergwatch.model.status.Successor;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.Warning;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record on the events topic. All events of one table, or one catalog, share a key. */
public sealed interface Event {

  String key();

  /** The outcome of one poll of a table. */
  sealed interface Polled extends Event {
    Poll poll();

    @Override
    default String key() {
      return poll().table().toString();
    }
  }

  /**
   * The table was read. With no observation, it is as its status says.
   *
   * @param widespread whether its Delta log could not be read, and its whole catalog is failing
   * @param manifests null unless more of them has been read
   */
  @JsonTypeName("read")
  record Read(
      Poll poll,
      @Nullable Observation observation,
      boolean widespread,
      @Nullable ManifestScan manifests)
      implements Polled {
    public Read(Poll poll, @Nullable Observation observation, boolean widespread) {
      this(poll, observation, widespread, null);
    }
  }

  /**
   * The table could not be read.
   *
   * @param widespread whether its whole catalog is failing, and so is the one to report
   */
  @JsonTypeName("read_failed")
  record ReadFailed(Poll poll, Problem problem, boolean widespread) implements Polled {}

  /** A direct read said that there is no such table. */
  @JsonTypeName("not_found")
  record NotFound(Poll poll) implements Polled {}

  /** What is kept under that key is no longer needed, as for a table that was excluded. */
  @JsonTypeName("unwatched")
  record Unwatched(String key, Instant at) implements Event {}

  /**
   * An operator acted on an incident.
   *
   * @param sequence when given, the action counts only if the incident has not moved on since
   */
  @JsonTypeName("command")
  record Command(String key, String incidentId, @Nullable Integer sequence, Action action)
      implements Event {}

  /** An operator snoozed every table that matches; a time in the past ends that snooze. */
  @JsonTypeName("pattern_snoozed")
  record PatternSnoozed(Snooze snooze) implements Event {
    @Override
    public String key() {
      return Keys.SNOOZES;
    }
  }

  /** An operator announced changes; a time in the past withdraws that announcement. */
  @JsonTypeName("change_expected")
  record ChangeExpected(ExpectedChange change) implements Event {
    @Override
    public String key() {
      return Keys.EXPECTED_CHANGES;
    }
  }

  /** An operator accepted a finding whose incident is held back, if it is still as they saw it. */
  @JsonTypeName("finding_accepted")
  record FindingAccepted(TableName table, Finding finding, Action action) implements Event {
    @Override
    public String key() {
      return table.toString();
    }
  }

  /** A poller found the table's id under another name. */
  @JsonTypeName("found_elsewhere")
  record FoundElsewhere(TableName table, String tableId, Successor successor) implements Event {
    @Override
    public String key() {
      return table.toString();
    }
  }

  /** The topology passes a renamed table's state to the key of its new name. */
  @JsonTypeName("renamed")
  record Renamed(Change.Rename rename, TableStatus status, TableDetails details) implements Event {
    @Override
    public String key() {
      return rename.to().toString();
    }
  }

  /** An OpenLineage event was received at that time. */
  @JsonTypeName("run_reported")
  record RunReported(Run run, Instant at) implements Event {
    @Override
    public String key() {
      return Keys.ofRun(run.id());
    }
  }

  /**
   * The topology passes what it knows of a run to the key of one output, which is the run's only
   * one here.
   */
  @JsonTypeName("dataset_written")
  record DatasetWritten(Run run, Instant at) implements Event {
    @Override
    public String key() {
      return Keys.ofDataset(run.outputs().get(0).dataset());
    }
  }

  /** What lineage says of a table's findings has changed. */
  @JsonTypeName("attributed")
  record Attributed(TableName table, Instant at, List<Attribution> attributions) implements Event {
    @Override
    public String key() {
      return table.toString();
    }
  }

  /** A receiver is done with the step that left the incident like this. */
  @JsonTypeName("delivered")
  record Delivered(Incident incident, String receiver, DeliveryOutcome outcome) implements Event {
    @Override
    public String key() {
      return Keys.ofDeliveries(incident.id());
    }
  }

  /** A browser signed out. The session, named by its digest, would have lasted until that time. */
  @JsonTypeName("signed_out")
  record SignedOut(String session, Instant at, Instant until) implements Event {
    @Override
    public String key() {
      return Keys.ENDED_SESSIONS;
    }
  }

  /** Someone asked for the table to be polled now. Its status tells the replica that polls it. */
  @JsonTypeName("refresh_requested")
  record RefreshRequested(TableName table, Instant at) implements Event {
    @Override
    public String key() {
      return table.toString();
    }
  }

  /**
   * A replica's regular report on its share of a catalog.
   *
   * @param grace how long trouble may last before it is an incident
   * @param outage why this replica cannot read the catalog as a whole, if so
   * @param incompleteListing why new tables may be missed in some part of it, if so
   * @param listing whether this replica has yet to list the catalog
   * @param blindSpots what in the configuration lets problems of its tables go unnoticed
   */
  @JsonTypeName("heartbeat")
  record Heartbeat(
      String catalog,
      String catalogType,
      Instant at,
      Alerting alerting,
      Duration grace,
      List<Progress> shards,
      @Nullable Outage outage,
      @Nullable Problem incompleteListing,
      boolean listing,
      @Nullable List<Warning> blindSpots)
      implements Event {
    @Override
    public String key() {
      return Keys.ofCatalog(catalog);
    }
  }
}
