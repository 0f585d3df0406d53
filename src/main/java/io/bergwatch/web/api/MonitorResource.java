package io.bergwatch.web.api;

import com.fasterxml.jackson.databind.JsonNode;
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
}
