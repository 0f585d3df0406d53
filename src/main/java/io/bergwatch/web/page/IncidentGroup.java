package io.bergwatch.web.page;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.incident.Cause;
import io.bergwatch.model.incident.Impact;
import io.bergwatch.web.api.IncidentReport;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * An incident, with those that it caused folded under it.
 *
 * @param hidden how many further tables it has left stale, which are on other pages
 */
public record IncidentGroup(IncidentReport root, List<IncidentReport> caused, int hidden) {
  /** An incident whose root is not among these stands by itself. */
  static List<IncidentGroup> of(List<IncidentReport> incidents) {
    Set<String> roots =
        incidents.stream()
            .filter(each -> each.incident().causedBy() == null)
            .map(each -> each.incident().id())
            .collect(toSet());
    Map<String, List<IncidentReport>> byRoot =
        incidents.stream()
            .collect(
                groupingBy(
                    each -> {
                      Cause cause = each.incident().causedBy();
                      return cause != null
                              && cause.incident() != null
                              && roots.contains(cause.incident())
                          ? cause.incident()
                          : "";
                    }));
    return byRoot.getOrDefault("", List.of()).stream()
        .map(
            root -> {
              List<IncidentReport> caused = byRoot.getOrDefault(root.incident().id(), List.of());
              Impact impact =
                  root.incident().resolvedAt() == null ? root.incident().impact() : null;
              return new IncidentGroup(
                  root,
                  caused,
                  impact == null ? 0 : Math.max(0, impact.staleTables() - caused.size()));
            })
        .toList();
  }

  public int size() {
    return caused.size() + hidden;
  }
}
