package io.bergwatch.web.page;

import static java.util.Comparator.comparingInt;

import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.table.TableName;
import io.bergwatch.query.TableState;
import io.bergwatch.web.api.IncidentReport;
import io.bergwatch.web.api.TableProfile;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table between those that it reads and those that read it, with the root of its problem before
 * them.
 *
 * @param root null unless the table waits on one that is further away than its inputs
 */
public record Neighbourhood(@Nullable Node root, Side upstream, Node table, Side downstream) {
  public record Node(TableName table, TableState state) {}

  /** The worst few, and how many others there are. */
  public record Side(List<Node> nodes, int hidden) {}

  private static final int MAX_SHOWN = 12;

  /** Null for a table with no lineage. */
  static @Nullable Neighbourhood of(
      TableProfile report, Function<TableName, Optional<TableState>> states) {
    if (report.upstream().isEmpty() && report.downstream().isEmpty()) {
      return null;
    }
    Function<TableName, Stream<Node>> node =
        name -> states.apply(name).map(state -> new Node(name, state)).stream();
    Node root =
        report.incidents().stream()
            .map(IncidentReport::incident)
            .filter(incident -> incident.resolvedAt() == null)
            .flatMap(incident -> Stream.ofNullable(incident.causedBy()))
            .map(Cause::table)
            .filter(name -> !report.upstream().contains(name))
            .flatMap(node)
            .findFirst()
            .orElse(null);
    return new Neighbourhood(
        root,
        side(report.upstream(), node),
        new Node(report.summary().table(), report.summary().state()),
        side(report.downstream(), node));
  }

  private static Side side(List<TableName> tables, Function<TableName, Stream<Node>> node) {
    List<Node> shown =
        tables.stream()
            .flatMap(node)
            .sorted(comparingInt(each -> each.state().rank()))
            .limit(MAX_SHOWN)
            .toList();
    return new Side(shown, tables.size() - shown.size());
  }
}
