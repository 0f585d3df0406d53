package io.bergwatch.web.api;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.UriInfo;
import java.time.Instant;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/api/v1/tables")
@Produces(MediaType.APPLICATION_JSON)
public class TableResource {
  /** The table will be polled at once, by whichever replica has it. */
  @SchemaName("TableResource.Refresh")
  public record Refresh(TableName table, Instant requestedAt) {}

  private final StatusLookup lake;
  private final TableQueries tables;
  private final CommandSender operator;

  TableResource(StatusLookup lake, TableQueries tables, CommandSender operator) {
    this.lake = lake;
    this.tables = tables;
    this.operator = operator;
  }

  @GET
  public TableList list(UriInfo uri) {
    return tables.list(Parameters.strict(uri.getQueryParameters(), TableQueries.PARAMETERS));
  }

  @GET
  @Path("{table}")
  public TableProfile get(@PathParam("table") String table) {
    return tables.report(table);
  }

  /** Any body is passed over, so that a catalog's hook can be pointed here as it is. */
  @POST
  @Path("{table}/refresh")
  public RestResponse<Refresh> refresh(@PathParam("table") String name) {
    TableName table = lake.table(name).table();
    return RestResponse.accepted(new Refresh(table, operator.refresh(table)));
  }
}
