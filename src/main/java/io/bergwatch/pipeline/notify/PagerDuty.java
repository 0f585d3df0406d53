package io.bergwatch.pipeline.notify;

import static java.util.Objects.requireNonNull;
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
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** PagerDuty's Events API. A group of incidents is one alert, which ends with the last of them. */
final class PagerDuty implements Receiver {
  static final String TYPE = "pagerduty";
  private static final String ROUTING_KEY = "routing-key";
  static final List<String> KEYS =
      List.of(ROUTING_KEY, DeliveryLimits.GROUP_WAIT, GroupingKey.GROUP_BY);

  private static final URI EVENTS_API = URI.create("https://events.pagerduty.com/v2/enqueue");
  private static final Duration SPACING = Duration.ofMillis(500);
  private static final int MAX_SUMMARY_LENGTH = 1024;
  private static final int MAX_FIELD_LENGTH = 255;
  private static final int MAX_LINK_LENGTH = 4096;
  private static final int MAX_LISTED = 25;

  private static final Set<NotificationReason> TRIGGERS =
      EnumSet.range(NotificationReason.PREEXISTING, NotificationReason.REMINDER);

  private final Endpoint endpoint;
  private final String routingKey;
  private final DeliveryLimits limits;
  private final List<GroupingKey> groupBy;
  private final Links links;

  PagerDuty(ReceiverSettings settings, String baseUrl) {
    URI address = settings.optional(Endpoint.URL, Endpoint::address).orElse(EVENTS_API);
    endpoint = new Endpoint(address, settings);
    routingKey = settings.required(ROUTING_KEY, PagerDuty::routingKey);
    limits = DeliveryLimits.grouped(settings, SPACING);
    groupBy = GroupingKey.fromSettings(settings);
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
  public DeliveryLimits limits() {
    return limits;
  }

  @Override
  public boolean tracksOpenIncidents() {
    return true;
  }

  @Override
  public List<Message> compose(List<Transition> batch, Collection<Incident> open, Instant now) {
    // Only important changes trigger, or an alert that someone closed by hand would reopen.
    Set<String> triggered = new LinkedHashSet<>();
    Map<String, List<Incident>> affected = new LinkedHashMap<>();
    Set<String> snoozeEnded = new HashSet<>();
    for (Transition transition : batch) {
      Incident incident = transition.incident();
      String key = dedupKey(incident, incident.routing());
      String previousKey =
          transition.before() == null || transition.before().waiting()
              ? key
              : dedupKey(incident, transition.before());
      NotificationReason reason = NotificationReason.of(transition);
      if (!previousKey.equals(key) || TRIGGERS.contains(reason)) {
        triggered.add(key);
      }
      if (reason == NotificationReason.SNOOZE_ENDED) {
        snoozeEnded.add(key);
      }
      Stream.of(key, previousKey)
          .forEach(each -> affected.computeIfAbsent(each, any -> new ArrayList<>()).add(incident));
    }
    Map<String, List<Incident>> groups =
        open.stream().collect(groupingBy(incident -> dedupKey(incident, incident.routing())));

    List<Message> pages = new ArrayList<>();
    List<Message> resolutions = new ArrayList<>();
    for (String key : affected.keySet()) {
      List<Incident> changed = requireNonNull(affected.get(key));
      List<Incident> members = groups.getOrDefault(key, List.of());
      if (members.isEmpty()) {
        resolutions.add(Message.of(key, event("resolve", key), changed));
        continue;
      }
      if (snoozeEnded.contains(key)
          && members.stream().allMatch(member -> member.acknowledgedAt() == null)) {
        // The snooze acknowledged the alert, so only a new alert can page again.
        pages.add(Message.of(key, event("resolve", key), changed));
      }
      if (triggered.contains(key)) {
        pages.add(Message.of(key, trigger(key, members), changed));
      }
      if (members.stream().allMatch(PagerDuty::acknowledgedOrSnoozed)) {
        pages.add(Message.of(key, event("acknowledge", key), changed));
      }
    }
    pages.addAll(resolutions);
    return pages;
  }

  private static boolean acknowledgedOrSnoozed(Incident incident) {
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
            : List.of(routing.severity(), GroupingKey.group(groupBy, incident.asOpened(), routing));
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
    boolean preexisting = members.get(0).preexisting();
    NotificationReason reason =
        preexisting ? NotificationReason.PREEXISTING : NotificationReason.OPENED;
    Notification notification = new Notification(reason, members);
    Incident worst = notification.worst();
    boolean single = members.size() == 1;
    String summary =
        (preexisting ? notification.title() : notification.subject())
            + (single ? "" : ", the worst " + worst.subject())
            + ": "
            + worst.summary();
    ObjectNode event = event("trigger", key).put("client", "bergwatch");
    event.put(
        "client_url",
        Text.clip(single ? links.to(worst) : links.toListOf(members), MAX_LINK_LENGTH));
    ObjectNode payload =
        event
            .putObject("payload")
            .put("summary", Text.clip(summary, MAX_SUMMARY_LENGTH))
            .put("severity", Text.code(worst.severity()))
            .put("source", Text.clip(worst.catalog(), MAX_FIELD_LENGTH))
            .put("timestamp", Json.time(worst.openedAt()));
    putShared(payload, "class", GroupingKey.KIND.sharedBy(members));
    putShared(payload, "component", GroupingKey.NAMESPACE.sharedBy(members));
    putShared(payload, "group", GroupingKey.TEAM.sharedBy(members));
    ArrayNode listed =
        payload.putObject("custom_details").put("incidents", members.size()).putArray("worst");
    for (Incident incident : notification.incidents().stream().limit(MAX_LISTED).toList()) {
      String attributes = Notification.attributes(incident);
      String line = incident.subject() + " (" + attributes + "): " + notification.detail(incident);
      listed.add(Text.clip(line, MAX_SUMMARY_LENGTH));
    }
    if (worst.runbook() != null) {
      event.putArray("links").addObject().put("href", worst.runbook()).put("text", "Runbook");
    }
    return event;
  }

  private static void putShared(ObjectNode payload, String field, Optional<String> value) {
    value.ifPresent(text -> payload.put(field, Text.clip(text, MAX_FIELD_LENGTH)));
  }

  @Override
  public CompletableFuture<Reply> send(Message message, Instant now) {
    return endpoint.post(message, Map.of(), now);
  }
}
