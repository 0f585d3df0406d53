package io.bergwatch.pipeline.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.config.ReceiverSettings;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.incident.Transition;
import io.bergwatch.model.policy.Severity;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.text.Text;
import java.net.URI;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reports each opening and each end of a table's incident as a data quality assertion on its
 * dataset.
 */
final class OpenLineage implements Receiver {
  private static final String NAMESPACE = "namespace";
  static final List<String> KEYS = List.of(NAMESPACE);

  private static final String ROUTE = "/api/v1/lineage";
  private static final String PRODUCER = "urn:bergwatch";
  private static final String SPEC = "https://openlineage.io/spec/";
  private static final Pattern BUCKET_AND_KEY = Pattern.compile("(\\w+://[^/]+)/(.*)");
  private static final int MAX_DESCRIPTION_LENGTH = 2_000;

  private final Endpoint endpoint;
  private final String namespace;

  OpenLineage(ReceiverSettings settings, String baseUrl) {
    URI address = settings.required(Endpoint.URL, Endpoint::address);
    endpoint =
        new Endpoint(address.getPath().length() > 1 ? address : address.resolve(ROUTE), settings);
    namespace = settings.optional(NAMESPACE, text -> text).orElse("bergwatch");
  }

  @Override
  public DeliveryLimits limits() {
    return DeliveryLimits.immediate(1);
  }

  /** Only a read that shows the problem gone, or its acceptance, passes the assertion. */
  @Override
  public List<Message> compose(List<Transition> batch, Collection<Incident> open, Instant now) {
    Set<Incident.Resolution> passes =
        Set.of(
            Incident.Resolution.RECOVERED,
            Incident.Resolution.ACCEPTED,
            Incident.Resolution.RULE_CHANGED);
    return batch.stream()
        .filter(step -> step.incident().table() != null)
        .filter(
            step ->
                step.step() == Transition.Step.OPENED
                    || (step.incident().resolution() != null
                        && passes.contains(step.incident().resolution())))
        .map(step -> Message.of(step.id(), event(step), List.of(step.incident())))
        .toList();
  }

  private ObjectNode event(Transition step) {
    Incident incident = step.incident();
    ObjectNode event =
        Json.MAPPER
            .createObjectNode()
            .put("eventType", "COMPLETE")
            .put("eventTime", Json.time(step.at()))
            .put("producer", PRODUCER)
            .put("schemaURL", SPEC + "2-0-2/OpenLineage.json#/$defs/RunEvent");
    event
        .putObject("run")
        .put("runId", UUID.nameUUIDFromBytes(step.id().getBytes(UTF_8)).toString());
    event
        .putObject("job")
        .put("namespace", namespace)
        .put("name", incident.subject() + "." + incident.kind());
    name(event.putArray("inputs").addObject(), incident)
        .putObject("inputFacets")
        .putObject("dataQualityAssertions")
        .put("_producer", PRODUCER)
        .put(
            "_schemaURL",
            SPEC
                + "facets/1-1-0/DataQualityAssertionsDatasetFacet.json#/$defs/DataQualityAssertionsDatasetFacet")
        .putArray("assertions")
        .addObject()
        .put(
            "assertion",
            incident.kind().equals(IncidentKind.STALE) ? "freshness" : incident.kind().code())
        .put("success", incident.resolvedAt() != null)
        .put("severity", incident.severity() == Severity.CRITICAL ? "error" : "warn")
        .put("description", Text.clip(incident.summary(), MAX_DESCRIPTION_LENGTH));
    event.putArray("outputs");
    return event;
  }

  /** By its location, as Spark and Flink name it. */
  private ObjectNode name(ObjectNode dataset, Incident incident) {
    if (incident.location() == null) {
      return dataset.put("namespace", namespace).put("name", incident.subject());
    }
    String location = Locations.normalize(incident.location());
    Matcher remote = BUCKET_AND_KEY.matcher(location);
    return remote.matches()
        ? dataset.put("namespace", remote.group(1)).put("name", remote.group(2))
        : dataset.put("namespace", "file").put("name", location);
  }

  @Override
  public CompletableFuture<Reply> send(Message message, Instant now) {
    return endpoint.post(message, Map.of(), now);
  }
}
