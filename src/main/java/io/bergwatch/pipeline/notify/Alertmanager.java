package io.bergwatch.pipeline.notify;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentView;
import io.bergwatch.model.incident.Routing;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.Text;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Prometheus Alertmanager: one alert for each incident, which it groups and routes itself. */
final class Alertmanager implements Receiver {
  private static final String RESEND_INTERVAL = "resend-interval";
  private static final String EXPIRE_AFTER = "expire-after";
  static final List<String> KEYS = List.of(RESEND_INTERVAL, EXPIRE_AFTER);

  private static final String ALERTS_PATH = "/api/v2/alerts";
  private static final int MAX_ALERTS = 200;
  private static final int MAX_SUMMARY_LENGTH = 2000;

  /** Alertmanager replicas do not share alerts, so one that missed a resolution needs it again. */
  private static final Duration RESEND_RESOLVED_FOR = Duration.ofMinutes(15);

  private record Alert(
      SortedMap<String, String> labels,
      SortedMap<String, String> annotations,
      Instant startsAt,
      Instant endsAt,
      String generatorURL) {}

  private final List<Endpoint> replicas;
  private final Duration resendInterval;
  private final Duration expireAfter;
  private final Links links;
  private final Map<Map<String, String>, Alert> resolvedAlerts = new LinkedHashMap<>();
  private Instant resentAt = Instant.EPOCH;

  Alertmanager(ReceiverSettings settings, String baseUrl) {
    replicas =
        settings.all(Endpoint.URL, Alertmanager::address).stream()
            .map(address -> new Endpoint(address, settings))
            .toList();
    if (replicas.isEmpty()) {
      throw settings.missing(Endpoint.URL);
    }
    resendInterval =
        settings.optional(RESEND_INTERVAL, Durations::parsePositive).orElse(Duration.ofMinutes(1));
    expireAfter =
        settings.optional(EXPIRE_AFTER, Durations::parsePositive).orElse(Duration.ofHours(6));
    if (expireAfter.compareTo(resendInterval.multipliedBy(2)) < 0) {
      throw new ReceiverSettings.InvalidKeyException(
          EXPIRE_AFTER,
          "alerts would resolve before they are resent: make expire-after at least twice resend-interval");
    }
    links = new Links(baseUrl);
  }

  private static URI address(String text) {
    return Endpoint.address(
        text.contains(ALERTS_PATH) ? text : text.replaceFirst("/*(\\?|$)", ALERTS_PATH + "$1"));
  }

  @Override
  public DeliveryLimits limits() {
    return DeliveryLimits.immediate(MAX_ALERTS);
  }

  @Override
  public boolean tracksOpenIncidents() {
    return true;
  }

  @Override
  public List<Message> compose(List<Transition> batch, Collection<Incident> open, Instant now) {
    Set<String> firing = open.stream().map(Incident::id).collect(toSet());
    Map<Map<String, String>, Alert> alerts = new LinkedHashMap<>();
    for (Transition transition : batch) {
      Incident incident = transition.incident();
      // Labels are an alert's identity, so a new severity or team ends one alert and fires another.
      if (transition.step() != Transition.Step.OPENED && transition.before() != null) {
        Alert resolved = alert(incident, transition.before(), now);
        alerts.put(resolved.labels(), resolved);
        resolvedAlerts.put(resolved.labels(), resolved);
      }
      if (firing.contains(incident.id())) {
        Alert alert = firing(incident, now);
        alerts.put(alert.labels(), alert);
        resolvedAlerts.remove(alert.labels());
      }
    }
    return messages(List.copyOf(alerts.values()));
  }

  /** Alertmanager keeps alerts in memory only, and resolves those that are not resent. */
  @Override
  public List<Message> resend(Collection<Incident> open, Instant now) {
    if (Duration.between(resentAt, now).abs().compareTo(resendInterval) < 0) {
      return List.of();
    }
    resentAt = now;
    List<Alert> alerts =
        open.stream().map(incident -> firing(incident, now)).collect(toCollection(ArrayList::new));
    alerts.forEach(alert -> resolvedAlerts.remove(alert.labels()));
    resolvedAlerts
        .values()
        .removeIf(resolved -> resolved.endsAt().plus(RESEND_RESOLVED_FOR).isBefore(now));
    alerts.addAll(resolvedAlerts.values());
    return messages(alerts);
  }

  private static List<Message> messages(List<Alert> alerts) {
    List<Message> messages = new ArrayList<>();
    for (int from = 0; from < alerts.size(); from += MAX_ALERTS) {
      List<Alert> part = alerts.subList(from, Math.min(alerts.size(), from + MAX_ALERTS));
      Set<String> incidents =
          part.stream().map(alert -> alert.annotations().get("incident")).collect(toSet());
      messages.add(
          new Message("with " + Text.count(part.size(), "alert"), Json.write(part), incidents));
    }
    return messages;
  }

  private Alert firing(Incident incident, Instant now) {
    return alert(incident, incident.routing(), now.plus(expireAfter));
  }

  private Alert alert(Incident incident, Routing routing, Instant endsAt) {
    SortedMap<String, String> labels = new TreeMap<>();
    labels.put("alertname", "BergwatchIncident");
    labels.put("kind", incident.kind().code());
    labels.put("severity", Text.code(routing.severity()));
    labels.put("catalog", incident.asOpened().catalog());
    putIfNotEmpty(labels, "team", routing.team());
    putIfNotEmpty(labels, "root_table", Objects.toString(routing.root(), null));
    putIfNotEmpty(labels, "waiting", routing.waiting() ? "true" : null);
    TableName table = incident.asOpened().table();
    if (table != null) {
      putIfNotEmpty(labels, "table_namespace", table.namespaceText());
      putIfNotEmpty(labels, "table", table.name());
    }
    SortedMap<String, String> annotations = new TreeMap<>();
    annotations.put(
        "summary", Text.clip(incident.subject() + ": " + incident.summary(), MAX_SUMMARY_LENGTH));
    annotations.put("incident", incident.id());
    annotations.put("state", Text.code(IncidentView.State.of(incident)));
    putIfNotEmpty(annotations, "runbook_url", incident.runbook());
    putIfNotEmpty(annotations, "engine", incident.engine());
    // Another replica's clock may be ahead, and an alert that ends before it starts is refused.
    Instant startsAt = Collections.min(List.of(incident.openedAt(), endsAt));
    return new Alert(labels, annotations, startsAt, endsAt, links.to(incident));
  }

  private static void putIfNotEmpty(Map<String, String> map, String key, @Nullable String value) {
    if (value != null && !value.isEmpty()) {
      map.put(key, value);
    }
  }

  /** One replica that accepts is enough, since each notifies for all. */
  @Override
  public CompletableFuture<Reply> send(Message message, Instant now) {
    return replicas.stream()
        .map(replica -> replica.post(message, Map.of(), now))
        .reduce(Alertmanager::either)
        .orElseThrow();
  }

  /** The first acceptance, without waiting for the other replica. Else prefers a retry. */
  private static CompletableFuture<Reply> either(
      CompletableFuture<Reply> one, CompletableFuture<Reply> other) {
    CompletableFuture<Reply> both = one.thenCombine(other, Alertmanager::better);
    return one.applyToEither(other, first -> first)
        .thenCompose(first -> first instanceof Reply.Accepted ? completedFuture(first) : both);
  }

  private static Reply better(Reply first, Reply second) {
    return first instanceof Reply.Accepted || second instanceof Reply.Refused ? first : second;
  }
}
