package io.bergwatch.web.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.support.json.Json;
import io.bergwatch.web.ApiException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * The routes as {@code openapi.yaml} describes them, with the schemas of the records themselves.
 */
final class OpenApi {
  static final JsonNode DOCUMENT =
      document(
          List.of(
              TableList.class,
              TableProfile.class,
              TableResource.Refresh.class,
              IncidentList.class,
              SnoozeList.class,
              MonitorReport.class,
              Requests.Decision.class,
              Requests.SnoozeIncident.class,
              Requests.SnoozePattern.class,
              ApiException.ErrorReply.class));

  private OpenApi() {}

  private static JsonNode document(List<Class<?>> bodies) {
    try (InputStream routes = OpenApi.class.getResourceAsStream("/openapi.yaml")) {
      ObjectNode document =
          Json.MAPPER.valueToTree(
              new Load(LoadSettings.builder().build()).loadFromInputStream(routes));
      document.withObjectProperty("components").set("schemas", JsonSchemas.of(bodies));
      return document;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
