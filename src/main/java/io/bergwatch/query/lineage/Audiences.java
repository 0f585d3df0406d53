package io.bergwatch.query.lineage;

import static java.util.Comparator.naturalOrder;

import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.lineage.Attribution;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.model.table.TableName;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/**
 * Who hears of an incident.
 *
 * @param pagers the least severity that each receiver which wakes people takes
 * @param chats the same for the other receivers that people read
 */
public record Audiences(
    Function<TableName, List<String>> receiversOf,
    Map<String, Severity> pagers,
    Map<String, Severity> chats) {
  public static final Audiences NONE = new Audiences(table -> List.of(), Map.of(), Map.of());

  List<String> pagersAmong(Collection<String> receivers, Severity severity) {
    return hearing(pagers, receivers, severity);
  }

  List<String> chatsAmong(Collection<String> receivers, Severity severity) {
    return hearing(chats, receivers, severity);
  }

  private static List<String> hearing(
      Map<String, Severity> kind, Collection<String> receivers, Severity severity) {
    return receivers.stream()
        .filter(name -> kind.containsKey(name) && severity.compareTo(kind.get(name)) >= 0)
        .toList();
  }

  /** Whether the root's incident wakes someone, if that finding's would. */
  boolean standsFor(Incident root, TableName table, Finding finding) {
    return pagersAmong(receiversOf.apply(table), finding.severity()).isEmpty()
        || !pagersAmong(root.receivers(), root.severity()).isEmpty();
  }

  /**
   * What the root's incident needs, to stand for those of the starved tables. It never needs less
   * than before, so its alert stays the same one.
   *
   * @param own the severity of the root's own finding; null if it has none
   */
  Attribution.Starvation needs(
      Flow root,
      @Nullable Severity own,
      Map<TableName, Finding> starved,
      Attribution.@Nullable Starvation before) {
    Set<String> theirPagers = new TreeSet<>();
    Set<String> theirChats = new TreeSet<>();
    starved.forEach(
        (table, finding) -> {
          theirPagers.addAll(pagersAmong(receiversOf.apply(table), finding.severity()));
          theirChats.addAll(chatsAmong(receiversOf.apply(table), finding.severity()));
        });
    Set<String> added = new TreeSet<>(before == null ? List.of() : before.receivers());
    List<String> receivers =
        Stream.concat(receiversOf.apply(root.table()).stream(), added.stream()).toList();
    Severity theirs =
        starved.values().stream().map(Finding::severity).max(naturalOrder()).orElseThrow();
    boolean raise =
        own == null || (!theirPagers.isEmpty() && pagersAmong(receivers, own).isEmpty());
    Severity least =
        ObjectUtils.max(raise ? theirs : Severity.INFO, before == null ? null : before.severity());
    Severity severity = ObjectUtils.max(own, least);
    if (pagersAmong(receivers, severity).isEmpty()) {
      added.addAll(theirPagers);
      added.addAll(chatsAmong(receivers, severity).isEmpty() ? theirChats : Set.of());
    }
    Instant since = starved.values().stream().map(Finding::since).min(naturalOrder()).orElseThrow();
    return new Attribution.Starvation(root.lastLoad(), since, least, List.copyOf(added));
  }
}
