package io.bergwatch.web.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.model.lineage.Run;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Digest;
import io.bergwatch.support.text.Text;
import io.bergwatch.web.ApiException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what bergwatch needs from an OpenLineage event. The rest of it, such as its SQL, is not
 * kept.
 */
final class OpenLineageEvents {
  static final int MAX_BYTES = 10 << 20;
  private static final int MAX_NAME_LENGTH = 1_000;
  private static final int MAX_ERROR_LENGTH = 400;
  private static final int MAX_NAMES = 6;
  private static final int MAX_COLUMN_TEXT = 32 << 10;

  private static final Pattern STORE =
      Pattern.compile("(?i)file|(s3[an]?|gs|abfss?|wasbs?|hdfs|dbfs|file):.*");

  /**
   * The systems that name Iceberg tables. A table of PostgreSQL may have the same name as one, and
   * be another.
   */
  private static final Pattern LAKE =
      Pattern.compile(
          "(?i)(trino|presto|hive|thrift|spark|databricks|unitycatalog|awsathena|arn:aws:glue|glue|iceberg|nessie|dremio|https?)\\b.*");

  static JsonNode read(InputStream body, boolean gzipped) {
    try (InputStream in = gzipped ? new GZIPInputStream(body) : body) {
      byte[] json = in.readNBytes(MAX_BYTES + 1);
      if (json.length > MAX_BYTES) {
        throw tooLarge("is over 10 MiB. Turn off its large facets, such as spark.logicalPlan.");
      }
      JsonNode event =
          Json.MAPPER.reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(json);
      if (event.isObject()) {
        return event;
      }
    } catch (IOException e) {
      // The cause is left out, because its message quotes the body.
    }
    throw ApiException.badRequest(
        "The body is not one JSON object. Send one OpenLineage event in each request, and say Content-Encoding: gzip if and only if it is compressed.");
  }

  /**
   * Empty for an event that only describes a dataset. One that only describes a job counts as a run
   * of it.
   */
  static Optional<Run> runOf(JsonNode event, Instant now) {
    if (event.has("dataset") && !event.has("job")) {
      return Optional.empty();
    }
    String job = text(event.path("job"), "name", "job.name");
    String id =
        event.hasNonNull("run")
            ? text(event.path("run"), "runId", "run.runId")
            : Digest.of(job + now);
    Run.State state =
        switch (event.path("eventType").asText().toUpperCase(Locale.ROOT)) {
          case "COMPLETE" -> Run.State.COMPLETED;
          case "FAIL", "ABORT" -> Run.State.FAILED;
          default -> Run.State.RUNNING;
        };
    Run run =
        new Run(
            id,
            job,
            state,
            timeOf(event, now),
            state == Run.State.FAILED ? errorOf(event.at("/run/facets")) : null,
            listOf(event, "inputs").map(OpenLineageEvents::dataset).toList(),
            listOf(event, "outputs")
                .map(
                    output ->
                        new Run.Output(
                            dataset(output), columnsRead(output.at("/facets/columnLineage"))))
                .toList());
    if (!run.isWithinLimits()) {
      throw tooLarge(
          String.format(
              Locale.ROOT,
              "has over %,d inputs or outputs, or over %,d pairs of them. Report each task as a run of its own.",
              Run.MAX_DATASETS,
              Run.MAX_EDGES));
    }
    return Optional.of(run);
  }

  /** A time with no zone is in UTC. One in the future would outrank every later run. */
  private static Instant timeOf(JsonNode event, Instant now) {
    try {
      TemporalAccessor time =
          DateTimeFormatter.ISO_DATE_TIME.parseBest(
              text(event, "eventTime", "eventTime"), Instant::from, LocalDateTime::from);
      Instant at =
          time instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) time;
      return at.isAfter(now) ? now : at.truncatedTo(ChronoUnit.MILLIS);
    } catch (DateTimeParseException e) {
      throw ApiException.badRequest(
          "'eventTime' is not a time. Write it as " + Json.time(now) + ".");
    }
  }

  private static @Nullable String errorOf(JsonNode facets) {
    return Stream.of(
            facets.at("/errorMessage/message"), facets.path("spark.exception").path("message"))
        .flatMap(message -> message.asText("").lines())
        .filter(line -> !line.isBlank())
        .findFirst()
        .map(line -> Text.clip(Secrets.redact(line.strip()), MAX_ERROR_LENGTH))
        .orElse(null);
  }

  private static Dataset dataset(JsonNode dataset) {
    String namespace = text(dataset, "namespace", "namespace of a dataset");
    String name = text(dataset, "name", "name of a dataset");
    String location = STORE.matcher(namespace).matches() ? locationOf(namespace, name) : null;
    List<String> names = new ArrayList<>();
    if (LAKE.matcher(namespace).matches()) {
      names.add(tableName(name));
    }
    for (JsonNode link : dataset.at("/facets/symlinks/identifiers")) {
      String linked = Text.clip(Secrets.redact(link.path("name").asText()), MAX_NAME_LENGTH);
      if (link.path("type").asText().equalsIgnoreCase("LOCATION")) {
        location =
            requireNonNullElse(
                location,
                linked.contains(":/")
                    ? linked
                    : locationOf(Secrets.redact(link.path("namespace").asText()), linked));
      } else {
        names.add(tableName(linked));
      }
    }
    String catalog = Text.clip(dataset.at("/facets/catalog/name").asText(""), MAX_NAME_LENGTH);
    Stream<String> qualified =
        catalog.isEmpty() ? Stream.empty() : names.stream().map(each -> catalog + "." + each);
    return new Dataset(
        idOf(namespace, name),
        location,
        Stream.concat(qualified, names.stream()).distinct().limit(MAX_NAMES).toList());
  }

  private static String idOf(String namespace, String name) {
    return STORE.matcher(namespace).matches()
        ? locationOf(namespace, name)
        : Locations.child(namespace, name);
  }

  private static String locationOf(String namespace, String name) {
    return Locations.normalize(
        namespace.startsWith("file")
            ? name
            : Locations.child(namespace, name.replaceFirst("^/+", "")));
  }

  /** Glue's is {@code table/DATABASE/TABLE}. */
  private static String tableName(String name) {
    return name.replaceFirst("^table/([^/]+)/", "$1.").replaceAll("[\"`]", "");
  }

  /** The fields that filter, join or group count as read too. */
  private static Map<String, List<String>> columnsRead(JsonNode facet) {
    Map<String, Set<String>> read = new TreeMap<>();
    Stream.concat(
            facet
                .path("fields")
                .valueStream()
                .flatMap(field -> field.path("inputFields").valueStream()),
            facet.path("dataset").valueStream())
        .filter(field -> field.path("field").isTextual())
        .forEach(
            field ->
                read.computeIfAbsent(
                        idOf(
                            Secrets.redact(field.path("namespace").asText()),
                            Secrets.redact(field.path("name").asText())),
                        first -> new TreeSet<>())
                    .add(field.path("field").asText()));
    Map<String, List<String>> lists = new TreeMap<>();
    read.forEach((input, columns) -> lists.put(input, List.copyOf(columns)));
    // A part of the columns would make a reader look safe from a change to the others.
    int size =
        lists.entrySet().stream()
            .mapToInt(each -> each.getKey().length() + String.join(" ", each.getValue()).length())
            .sum();
    return size > MAX_COLUMN_TEXT ? Map.of() : lists;
  }

  private static Stream<JsonNode> listOf(JsonNode event, String field) {
    if (event.hasNonNull(field) && !event.get(field).isArray()) {
      throw ApiException.badRequest(
          "'" + field + "' is not a list. Send the event as OpenLineage specifies it.");
    }
    return event.path(field).valueStream();
  }

  private static String text(JsonNode holder, String field, String words) {
    JsonNode value = holder.path(field);
    if (!value.isTextual()
        || value.textValue().isBlank()
        || value.textValue().length() > MAX_NAME_LENGTH) {
      throw ApiException.badRequest(
          "The "
              + words
              + " is missing, or over 1,000 characters. Send the event as OpenLineage specifies it.");
    }
    return Secrets.redact(value.textValue());
  }

  private static ApiException tooLarge(String why) {
    return new ApiException(413, "too_large", "The event " + why);
  }
}
