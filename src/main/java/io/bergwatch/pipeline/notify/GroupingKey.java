package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.text.Spelling;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An attribute by which incidents are grouped into one notification. */
enum GroupingKey {
  TEAM,
  CATALOG,
  NAMESPACE,
  KIND,
  TABLE;

  static final String GROUP_BY = "group-by";

  static List<GroupingKey> fromSettings(ReceiverSettings settings) {
    if (!settings.values().containsKey(GROUP_BY)) {
      return List.of(TEAM, NAMESPACE, KIND);
    }
    List<GroupingKey> keys =
        settings.all(GROUP_BY, text -> Spelling.constant(text, GroupingKey.class));
    return keys.stream().distinct().sorted().toList();
  }

  /** The values that identify the incident's group under that routing. */
  static List<String> group(List<GroupingKey> keys, Incident incident, Routing routing) {
    return keys.stream().map(key -> key.of(incident, routing)).toList();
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
    List<String> levels = table.namespace();
    int last = levels.size() - 1;
    return levels.isEmpty()
        ? table.catalog()
        : new TableName(table.catalog(), levels.subList(0, last), levels.get(last)).toString();
  }
}
