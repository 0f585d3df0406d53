package io.bergwatch.web.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.evidence.report.PeriodReport;
import io.bergwatch.support.json.Json;
import io.bergwatch.web.ApiException;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** The routes from {@code openapi.yaml}, with schemas generated from the records. */
final class OpenApi {
  static final JsonNode DOCUMENT =
      document(
          List.of(
              TableList.class,
              TableProfile.class,
              TableResource.Refresh.class,
              IncidentList.class,
              SnoozeResource.SnoozeList.class,
              MonitorReport.class,
              ExpectedChangeResource.ExpectedChangeList.class,
              UnacceptedList.class,
              LineageResource.Summary.class,
              LineageResource.Receipt.class,
              PeriodReport.class,
              Waiters.Answer.class,
              Requests.ExpectChange.class,
              Requests.AcceptPattern.class,
              Requests.Decision.class,
              Requests.SnoozeIncident.class,
              Requests.SnoozePattern.class,
              ApiException.ErrorReply.class));

  private static JsonNode document(List<Class<?>> bodies) {
    String routes =
        Uncheck.get(() -> IOUtils.toString(OpenApi.class.getResource("/openapi.yaml"), UTF_8));
    Load yaml = new Load(LoadSettings.builder().build());
    ObjectNode document = Json.MAPPER.valueToTree(yaml.loadFromString(routes));
    document
        .withObjectProperty("components")
        .set("schemas", JsonSchemas.of(bodies, "components/schemas"));
    return document;
  }
}
