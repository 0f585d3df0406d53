package io.bergwatch.web.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import io.bergwatch.Golden;
import io.bergwatch.support.json.Json;
import jakarta.ws.rs.HttpMethod;
import jakarta.ws.rs.Path;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OpenApiTest {
  @Test
  void describesExactlyTheRoutesThatThereAre() {
    List<String> described =
        OpenApi.DOCUMENT
            .get("paths")
            .propertyStream()
            .flatMap(
                path ->
                    path.getValue()
                        .propertyStream()
                        .map(each -> each.getKey() + " " + path.getKey()))
            .toList();

    List<String> served =
        new com.tngtech.archunit.core.importer.ClassFileImporter()
            .importPackagesOf(OpenApi.class).stream()
                .filter(type -> type.isAnnotatedWith(Path.class))
                .flatMap(type -> Stream.of(type.reflect().getMethods()))
                .flatMap(OpenApiTest::route)
                .toList();

    assertThat(described).hasSizeGreaterThan(10).containsExactlyInAnyOrderElementsOf(served);
  }

  @Test
  void describesExactlyTheParametersThatAreTaken() {
    assertThat(parametersOf("/api/v1/tables"))
        .containsExactlyInAnyOrderElementsOf(TableQueries.PARAMETERS);
    assertThat(parametersOf("/api/v1/incidents"))
        .containsExactlyInAnyOrderElementsOf(IncidentQueries.PARAMETERS);
  }

  @Test
  void everyReferenceLeadsSomewhere() {
    assertThat(OpenApi.DOCUMENT.findValuesAsText("$ref"))
        .isNotEmpty()
        .allMatch(reference -> OpenApi.DOCUMENT.at(reference.substring(1)).isObject());
  }

  @Test
  void theManualNamesEveryRoute() throws IOException {
    String manual = Files.readString(Paths.get("docs/api.md"));
    OpenApi.DOCUMENT
        .get("paths")
        .fieldNames()
        .forEachRemaining(path -> assertThat(manual).contains(path.replace("/api/v1", "") + "`"));
  }

  @Test
  void theDocumentIsPinned() {
    Golden.assertMatches("api/openapi.json", sortedByKey(OpenApi.DOCUMENT).toPrettyString());
  }

  @Test
  void everyShapeIsPinned() {
    Golden.assertMatches(
        "api/shapes.txt",
        OpenApi.DOCUMENT
            .at("/components/schemas")
            .propertyStream()
            .sorted(Map.Entry.comparingByKey())
            .map(shape -> shape.getKey() + "\n" + lines(shape.getValue()))
            .collect(joining()));
  }

  private static JsonNode sortedByKey(JsonNode node) {
    return Json.MAPPER
        .copy()
        .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
        .valueToTree(Json.MAPPER.convertValue(node, Map.class));
  }

  private static String lines(JsonNode shape) {
    String lines =
        shape.has("properties")
            ? shape
                .get("properties")
                .propertyStream()
                .map(each -> each.getKey() + " " + each.getValue())
                .collect(joining("\n"))
            : shape.toString();
    return lines.replace("#/components/schemas/", "").replace("\"", "").indent(2);
  }

  private static Stream<String> route(Method method) {
    Path own = method.getAnnotation(Path.class);
    return Stream.of(method.getAnnotations())
        .map(each -> each.annotationType().getAnnotation(HttpMethod.class))
        .filter(Objects::nonNull)
        .map(
            verb ->
                verb.value().toLowerCase(Locale.ROOT)
                    + " "
                    + method.getDeclaringClass().getAnnotation(Path.class).value()
                    + (own == null ? "" : "/" + own.value()));
  }

  private static List<String> parametersOf(String path) {
    return OpenApi.DOCUMENT
        .get("paths")
        .get(path)
        .at("/get/parameters")
        .valueStream()
        .map(parameter -> parameter.get("name").asText())
        .toList();
  }
}
