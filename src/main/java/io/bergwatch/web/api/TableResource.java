package io.bergwatch.web.api;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.UriInfo;
import java.time.Instant;
import org.jboss.resteasy.reactive.RestResponse;

@Path("/api/v1/tables")
public class TableResource {
  /** The table will be polled at once, by the replica that owns it. */
  @SchemaName("TableResource.Refresh")
  public record Refresh(TableName table, Instant requestedAt) {}

  private final StatusLookup lookup;
  private final TableQueries tables;
  private final CommandSender commands;

  TableResource(StatusLookup lookup, TableQueries tables, CommandSender commands) {
    this.lookup = lookup;
    this.tables = tables;
    this.commands = commands;
  }

  @GET
  public TableList list(UriInfo uri) {
    return tables.list(Parameters.strict(uri.getQueryParameters(), TableQueries.PARAMETERS));
  }

  @GET
  @Path("{table}")
  public TableProfile get(String table) {
    return tables.report(table);
  }

  /** Ignores any body, so that a catalog's webhook can call this unchanged. */
  @POST
  @Path("{table}/refresh")
  public RestResponse<Refresh> refresh(String table) {
    TableName name = lookup.table(table).table();
    return RestResponse.accepted(new Refresh(name, commands.refresh(name)));
  }
}
