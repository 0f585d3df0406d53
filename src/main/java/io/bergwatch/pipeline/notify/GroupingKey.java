package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.text.Spelling;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Something that incidents can have in common, and so be grouped by. */
enum GroupingKey {
  TEAM,
  CATALOG,
  NAMESPACE,
  KIND,
  TABLE;

  static final String GROUP_BY = "group-by";

  static List<GroupingKey> toGroupBy(ReceiverSettings settings) {
    return settings.values().containsKey(GROUP_BY)
        ? List.copyOf(
            new TreeSet<>(
                settings.all(GROUP_BY, text -> Spelling.constant(text, GroupingKey.class))))
        : List.of(TEAM, NAMESPACE, KIND);
  }

  /** What an incident has in common with the others of its group, were it routed so. */
  static List<String> group(List<GroupingKey> facets, Incident incident, Routing routing) {
    return facets.stream().map(facet -> facet.of(incident, routing)).toList();
  }

  /** The value that all of these incidents have, if they have one. */
  Optional<String> sharedBy(List<Incident> incidents) {
    List<String> values =
        incidents.stream().map(each -> of(each, each.routing())).distinct().limit(2).toList();
    return values.size() == 1
        ? Optional.of(values.get(0)).filter(value -> !value.isEmpty())
        : Optional.empty();
  }

  private String of(Incident incident, Routing routing) {
    return switch (this) {
      case TEAM -> requireNonNullElse(routing.team(), "");
      case CATALOG -> incident.catalog();
      case NAMESPACE -> namespace(incident.table());
      case KIND -> incident.kind().code();
      case TABLE -> incident.subject();
    };
  }

  /** With its catalog, as in {@code lake.sales}. */
  private static String namespace(@Nullable TableName table) {
    if (table == null) {
      return "";
    }
    List<String> parts = table.parts();
    return parts.size() == 2
        ? table.catalog()
        : new TableName(
                table.catalog(), parts.subList(1, parts.size() - 2), parts.get(parts.size() - 2))
            .toString();
  }
}
