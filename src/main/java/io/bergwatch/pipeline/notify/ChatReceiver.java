package io.bergwatch.pipeline.notify;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;

/** A receiver that people read. Incidents that belong together are one message. */
abstract class ChatReceiver implements Receiver {
  static final List<String> KEYS = List.of(DeliveryLimits.GROUP_WAIT, GroupingKey.GROUP_BY);

  private static final int MOST_NAMED = 10;
  private static final int MOST_MESSAGES = 10;
  private static final int LONGEST_NAME = 300;
  private static final int LONGEST_DETAIL = 700;
  private static final int LONGEST_LINK = 1000;

  /** Words that lead somewhere. */
  record Link(String label, String url) {}

  /** One incident, in plain text of bounded length. */
  record Item(String name, String detail, String circumstances, List<Link> links) {}

  private record Group(NotificationReason turn, List<String> facets) {}

  private final Endpoint endpoint;
  private final DeliveryLimits pace;
  private final List<GroupingKey> groupBy;
  private final Links links;
  private final int largestBytes;

  ChatReceiver(ReceiverSettings settings, String baseUrl, Duration spacing, int largestBytes) {
    endpoint = Endpoint.of(settings);
    pace = DeliveryLimits.grouped(settings, spacing);
    groupBy = GroupingKey.toGroupBy(settings);
    links = new Links(baseUrl);
    this.largestBytes = largestBytes;
  }

  /** The JSON of one message. It must show every text as it is, never as markup. */
  abstract Object render(Notification notice, List<Item> items, Optional<Link> rest);

  @Override
  public final DeliveryLimits pace() {
    return pace;
  }

  @Override
  public final List<Message> compose(
      List<Transition> batch, Collection<Incident> open, Instant now) {
    Map<String, NotificationReason> turns = new HashMap<>();
    Map<String, Incident> latest = new LinkedHashMap<>();
    for (Transition transition : batch) {
      String id = transition.incident().id();
      turns.merge(id, NotificationReason.of(transition), BinaryOperator.minBy(naturalOrder()));
      latest.put(id, transition.incident());
    }
    latest.keySet().removeIf(id -> turns.get(id) == NotificationReason.REROUTED);

    // Trouble that spans many namespaces would be a storm of groups, so those are merged in turn.
    List<Notification> notices = List.of();
    for (List<GroupingKey> facets :
        List.of(groupBy, List.of(GroupingKey.TEAM), List.<GroupingKey>of())) {
      notices = group(latest.values(), turns, facets);
      if (notices.size() <= MOST_MESSAGES) {
        break;
      }
    }
    return notices.stream().map(this::fitted).toList();
  }

  /**
   * Endings come first: an incident that follows one, on the same table, must have the last word.
   */
  private static List<Notification> group(
      Collection<Incident> incidents,
      Map<String, NotificationReason> turns,
      List<GroupingKey> facets) {
    Map<Group, List<Incident>> groups = new LinkedHashMap<>();
    for (Incident incident : incidents) {
      NotificationReason turn = requireNonNull(turns.get(incident.id()));
      List<GroupingKey> shared = turn == NotificationReason.PREEXISTING ? List.of() : facets;
      groups
          .computeIfAbsent(
              new Group(turn, GroupingKey.group(shared, incident, incident.routing())),
              key -> new ArrayList<>())
          .add(incident);
    }
    return groups.entrySet().stream()
        .map(group -> new Notification(group.getKey().turn(), group.getValue()))
        .sorted(comparing(Notification::turn))
        .toList();
  }

  private Message fitted(Notification notice) {
    int named = Math.min(MOST_NAMED, notice.incidents().size());
    Message message = message(notice, named);
    while (message.bytes() > largestBytes && named > 0) {
      message = message(notice, --named);
    }
    return message;
  }

  private Message message(Notification notice, int named) {
    List<Item> items =
        notice.incidents().stream().limit(named).map(each -> item(notice, each)).toList();
    int others = notice.incidents().size() - named;
    Optional<Link> rest =
        others == 0
            ? Optional.empty()
            : Optional.of(
                link("and " + Text.count(others, "other"), links.toListOf(notice.incidents())));
    return Message.of("about " + notice.worst().id(), render(notice, items, rest));
  }

  private Item item(Notification notice, Incident incident) {
    String runbook = incident.runbook();
    Link details = link("Details", links.to(incident));
    return new Item(
        Text.clip(incident.subject(), LONGEST_NAME),
        Text.clip(notice.detail(incident), LONGEST_DETAIL),
        Text.clip(Notification.circumstances(incident), LONGEST_NAME),
        runbook == null || runbook.length() > LONGEST_LINK
            ? List.of(details)
            : List.of(details, new Link("Runbook", runbook)));
  }

  /** Half an address leads nowhere, so one that is too long gives way to the list of all. */
  private Link link(String label, String url) {
    return new Link(label, url.length() <= LONGEST_LINK ? url : links.toListOf(List.of()));
  }

  @Override
  public final CompletableFuture<Reply> send(Message message, Instant now) {
    return endpoint.post(message, Map.of(), now);
  }
}
