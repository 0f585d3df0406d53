package io.bergwatch.web.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.event.Event;
import io.bergwatch.model.lineage.Run;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.lineage.Lineage;
import io.bergwatch.query.lineage.LineageGraph;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.web.ApiException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.HttpHeaders;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

@Path("/api/v1/lineage")
public class LineageResource {
  /**
   * The lineage between watched tables.
   *
   * @param tables how many have any
   * @param unmatched the first thousand of the datasets and patterns that match no table
   */
  @SchemaName("Lineage.Summary")
  public record Summary(
      int tables, int edges, int unmatchedCount, List<LineageGraph.Unmatched> unmatched) {}

  /** {@code polled} are the tables that a completed run wrote. */
  @SchemaName("Lineage.Receipt")
  public record Receipt(List<TableName> polled) {}

  private static final int MAX_LISTED = 1_000;
  private static final int MAX_EDGES = 1_000_000;

  /** Jobs that write to a new path each day must not fill every replica's memory. */
  private static final int MAX_UNMATCHED_OUTPUTS = 10_000;

  private final StatusLookup lookup;
  private final Lineage lineage;
  private final CommandSender commands;

  LineageResource(StatusLookup lookup, Lineage lineage, CommandSender commands) {
    this.lookup = lookup;
    this.lineage = lineage;
    this.commands = commands;
  }

  @GET
  public Summary get() {
    lookup.model();
    LineageGraph graph = lineage.graph();
    List<LineageGraph.Unmatched> unmatched = graph.unmatched();
    return new Summary(
        graph.tables(),
        graph.edges(),
        unmatched.size(),
        unmatched.stream().limit(MAX_LISTED).toList());
  }

  @POST
  public Receipt post(HttpHeaders headers, InputStream body) {
    Requests.requireJson(headers);
    return take(
        OpenLineageEvents.read(
            body, "gzip".equalsIgnoreCase(headers.getHeaderString(HttpHeaders.CONTENT_ENCODING))));
  }

  Receipt take(JsonNode event) {
    Instant now = commands.now();
    if (lookup.model().hasFirstReleaseReplicaAt(now)) {
      throw new ApiException(
          503,
          "upgrading",
          "A replica of the first release is running, and would discard this. Send it again when the upgrade is complete.");
    }
    Run run = OpenLineageEvents.runOf(event, now).map(this::withinLimits).orElse(null);
    if (run == null) {
      return new Receipt(List.of());
    }
    List<TableName> written =
        run.state() != Run.State.COMPLETED
            ? List.of()
            : run.outputs().stream()
                .flatMap(output -> lineage.matcher().match(output.dataset()).stream())
                .distinct()
                .toList();
    List<Event> events = new ArrayList<>(List.of(new Event.RunReported(run, now)));
    written.forEach(table -> events.add(new Event.RefreshRequested(table, now)));
    try {
      commands.apply(events, () -> true);
    } catch (IllegalArgumentException e) {
      throw new ApiException(
          413,
          "too_large",
          "The event's names and columns do not fit in a Kafka record. Report each task as a run of its own.");
    }
    return new Receipt(written);
  }

  private Run withinLimits(Run run) {
    LineageGraph graph = lineage.graph();
    List<Run.Output> unknown =
        run.outputs().stream()
            .filter(output -> lookup.model().learnedLineage().of(output.dataset()).isEmpty())
            .toList();
    if (graph.edges() >= MAX_EDGES && !unknown.isEmpty()) {
      throw ApiException.conflict(
          "too_many_edges",
          "There are a million edges already, so no further dataset is taken. Shorten lineage.lapse-after.");
    }
    Predicate<Run.Output> surplus =
        output ->
            graph.unmatchedOutputs() >= MAX_UNMATCHED_OUTPUTS
                && unknown.contains(output)
                && lineage.matcher().match(output.dataset()).isEmpty();
    return new Run(
        run.id(),
        run.job(),
        run.state(),
        run.at(),
        run.error(),
        run.inputs(),
        run.outputs().stream().filter(surplus.negate()).toList());
  }
}
