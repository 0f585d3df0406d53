package io.bergwatch.pipeline.notify;

import io.bergwatch.model.incident.Incident;
import io.bergwatch.support.text.Text;
import java.util.List;
import java.util.StringJoiner;

/** Addresses of the service's own pages. */
record Links(String base) {

  String to(Incident incident) {
    return base + incident.path();
  }

  /** The narrowest list that contains all of these incidents. */
  String toListOf(List<Incident> incidents) {
    StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
    for (GroupingKey key : List.of(GroupingKey.TEAM, GroupingKey.KIND, GroupingKey.NAMESPACE)) {
      key.sharedBy(incidents)
          .ifPresent(value -> query.add(Text.code(key) + "=" + Text.urlEncode(value)));
    }
    if (incidents.stream().anyMatch(incident -> incident.resolvedAt() != null)) {
      query.add("status=resolved");
    }
    return base + "/incidents" + query;
  }
}
