package io.bergwatch.web.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.util.Locale;

/** Validates replies against the OpenAPI document. */
public final class Contract {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private Contract() {}

  /** An error may answer any route; any other status must be listed. */
  public static void assertDescribed(String method, String pathAndQuery, int status, String body) {
    String path = pathAndQuery.replaceAll("\\?.*", "");
    JsonNode response = OpenApi.DOCUMENT.at("/components/responses/Refusal");
    if (status < 400) {
      response =
          OpenApi.DOCUMENT
              .get("paths")
              .propertyStream()
              .filter(route -> path.matches(route.getKey().replaceAll("\\{\\w+}", "[^/]+")))
              .findAny()
              .orElseThrow()
              .getValue()
              .at("/" + method.toLowerCase(Locale.ROOT) + "/responses/" + status);
    }
    assertThat(response.isObject()).as("%s %s may answer %s", method, path, status).isTrue();
    ObjectNode schema = response.at("/content/application~1json/schema").deepCopy();
    ObjectNode shapes = OpenApi.DOCUMENT.at("/components/schemas").deepCopy();
    // Clients must allow for new fields, but the document may not leave out one that is sent.
    shapes
        .valueStream()
        .filter(shape -> shape.has("properties"))
        .forEach(shape -> ((ObjectNode) shape).put("additionalProperties", false));
    schema.set("$defs", shapes);
    String standalone = schema.toString().replace("#/components/schemas/", "#/$defs/");
    assertThat(SCHEMAS.getSchema(standalone).validate(body, InputFormat.JSON)).as(body).isEmpty();
  }
}
