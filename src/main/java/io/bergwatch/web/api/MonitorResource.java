package io.bergwatch.web.api;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.web.ApiException;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

@Path("/api/v1")
public class MonitorResource {
  private final SelfCheck selfCheck;

  MonitorResource(SelfCheck selfCheck) {
    this.selfCheck = selfCheck;
  }

  @GET
  @Path("monitor")
  public MonitorReport monitor() {
    return selfCheck.report();
  }

  @GET
  @Path("openapi.json")
  public JsonNode openApi() {
    return OpenApi.DOCUMENT;
  }

  @GET
  @Path("schemas/{topic}")
  public JsonNode topicSchema(String topic) {
    JsonNode schema = TopicSchemas.BY_TOPIC.get(topic);
    if (schema == null) {
      throw ApiException.notFound("no_such_route", "The public topics are changes and incidents.");
    }
    return schema;
  }
}
