package io.bergwatch.pipeline.notify;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Digest;
import io.bergwatch.support.text.Text;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** PagerDuty's Events API. A group of incidents is one alert, which ends with the last of them. */
final class PagerDuty implements Receiver {
  private static final String ROUTING_KEY = "routing-key";
  static final List<String> KEYS =
      List.of(ROUTING_KEY, DeliveryLimits.GROUP_WAIT, GroupingKey.GROUP_BY);

  private static final URI EVENTS_API = URI.create("https://events.pagerduty.com/v2/enqueue");
  private static final Duration SPACING = Duration.ofMillis(500);
  private static final int LONGEST_SUMMARY = 1024;
  private static final int LONGEST_FIELD = 255;
  private static final int LONGEST_LINK = 4096;
  private static final int MOST_NAMED = 25;

  private final Endpoint endpoint;
  private final String routingKey;
  private final DeliveryLimits pace;
  private final List<GroupingKey> groupBy;
  private final Links links;

  PagerDuty(ReceiverSettings settings, String baseUrl) {
    endpoint =
        new Endpoint(
            settings.optional(Endpoint.URL, Endpoint::address).orElse(EVENTS_API), settings);
    routingKey = settings.required(ROUTING_KEY, PagerDuty::routingKey);
    pace = DeliveryLimits.grouped(settings, SPACING);
    groupBy = GroupingKey.toGroupBy(settings);
    links = new Links(baseUrl);
  }

  private static String routingKey(String text) {
    if (!text.matches("[!-~]+")) {
      throw new IllegalArgumentException(
          "give the integration key of an Events API v2 integration");
    }
    return text;
  }

  @Override
  public DeliveryLimits pace() {
    return pace;
  }

  @Override
  public boolean mirrors() {
    return true;
  }

  @Override
  public List<Message> compose(List<Transition> batch, Collection<Incident> open, Instant now) {
    // Only news triggers: a trigger for less would reopen an alert that someone closed by hand.
    Set<String> triggered = new LinkedHashSet<>();
    Set<String> touched = new LinkedHashSet<>();
    Set<String> woken = new HashSet<>();
    for (Transition transition : batch) {
      Incident incident = transition.incident();
      String key = dedupKey(incident, incident.routing());
      String former = transition.before() == null ? key : dedupKey(incident, transition.before());
      NotificationReason turn = NotificationReason.of(transition);
      if (!former.equals(key)
          || EnumSet.range(NotificationReason.PREEXISTING, NotificationReason.CHANGED)
              .contains(turn)) {
        triggered.add(key);
      }
      if (turn == NotificationReason.WOKEN) {
        woken.add(key);
      }
      touched.addAll(List.of(key, former));
    }
    Map<String, List<Incident>> groups =
        open.stream().collect(groupingBy(incident -> dedupKey(incident, incident.routing())));

    List<Message> pages = new ArrayList<>();
    List<Message> quiet = new ArrayList<>();
    for (String key : touched) {
      List<Incident> members = groups.getOrDefault(key, List.of());
      if (members.isEmpty()) {
        quiet.add(Message.of(key, event("resolve", key)));
        continue;
      }
      boolean attended = members.stream().allMatch(PagerDuty::attended);
      if (woken.contains(key)
          && members.stream().allMatch(member -> member.acknowledgedAt() == null)) {
        // The snooze acknowledged the alert, and nothing but a new one pages again.
        pages.add(Message.of(key, event("resolve", key)));
      }
      if (triggered.contains(key)) {
        pages.add(Message.of(key, trigger(key, members)));
      }
      if (attended) {
        pages.add(Message.of(key, event("acknowledge", key)));
      }
    }
    pages.addAll(quiet);
    return pages;
  }

  private static boolean attended(Incident incident) {
    return IncidentView.State.of(incident) != IncidentView.State.OPEN;
  }

  /**
   * Alerts outlive releases, so never change this. The severity counts because PagerDuty does not
   * page again, or raise the urgency, for an alert that is already open.
   */
  private String dedupKey(Incident incident, Routing routing) {
    List<Object> group =
        incident.preexisting() && !groupBy.contains(GroupingKey.TABLE)
            ? List.of("preexisting")
            : List.of(routing.severity(), GroupingKey.group(groupBy, incident, routing));
    return "bergwatch-" + Digest.of(Json.write(group));
  }

  private ObjectNode event(String action, String key) {
    return Json.MAPPER
        .createObjectNode()
        .put("routing_key", routingKey)
        .put("event_action", action)
        .put("dedup_key", key);
  }

  private ObjectNode trigger(String key, List<Incident> members) {
    Notification notice =
        new Notification(
            members.get(0).preexisting()
                ? NotificationReason.PREEXISTING
                : NotificationReason.OPENED,
            members);
    Incident worst = notice.worst();
    boolean alone = members.size() == 1;
    String summary =
        (notice.turn() == NotificationReason.PREEXISTING ? notice.title() : notice.subject())
            + (alone ? "" : ", the worst " + worst.subject())
            + ": "
            + worst.summary();
    ObjectNode event = event("trigger", key).put("client", "bergwatch");
    event.put(
        "client_url", Text.clip(alone ? links.to(worst) : links.toListOf(members), LONGEST_LINK));
    ObjectNode payload =
        event
            .putObject("payload")
            .put("summary", Text.clip(summary, LONGEST_SUMMARY))
            .put("severity", Text.code(worst.severity()))
            .put("source", Text.clip(worst.catalog(), LONGEST_FIELD))
            .put("timestamp", Json.time(worst.openedAt()));
    Map<String, GroupingKey> fields =
        new TreeMap<>(
            Map.of(
                "component",
                GroupingKey.NAMESPACE,
                "group",
                GroupingKey.TEAM,
                "class",
                GroupingKey.KIND));
    fields.forEach(
        (name, facet) ->
            facet
                .sharedBy(members)
                .ifPresent(value -> payload.put(name, Text.clip(value, LONGEST_FIELD))));
    ArrayNode named =
        payload.putObject("custom_details").put("incidents", members.size()).putArray("worst");
    for (Incident incident : notice.incidents().stream().limit(MOST_NAMED).toList()) {
      String line =
          incident.subject()
              + " ("
              + Notification.circumstances(incident)
              + "): "
              + notice.detail(incident);
      named.add(Text.clip(line, LONGEST_SUMMARY));
    }
    if (worst.runbook() != null) {
      event.putArray("links").addObject().put("href", worst.runbook()).put("text", "Runbook");
    }
    return event;
  }

  @Override
  public CompletableFuture<Reply> send(Message message, Instant now) {
    return endpoint.post(message, Map.of(), now);
  }
}
