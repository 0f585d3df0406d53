package io.bergwatch.source.catalog.metastore;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.ListingBuilder;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.storage.AwsClientConfig;
import io.bergwatch.source.storage.AwsFailures;
import io.bergwatch.source.storage.Failures;
import io.bergwatch.support.Lazy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.GlueClientBuilder;
import software.amazon.awssdk.services.glue.model.EntityNotFoundException;
import software.amazon.awssdk.services.glue.model.GetDatabasesResponse;
import software.amazon.awssdk.services.glue.model.GetTableRequest;
import software.amazon.awssdk.services.glue.model.GetTablesRequest;
import software.amazon.awssdk.services.glue.model.GetTablesResponse;
import software.amazon.awssdk.services.glue.model.StorageDescriptor;
import software.amazon.awssdk.services.glue.model.Table;

/** AWS Glue. {@code GetTables} returns the metadata locations of a hundred tables per call. */
public final class GlueCatalog extends MetastoreCatalog {
  private static final int PAGE_SIZE = 100;

  private record Connection(GlueClient client, AwsClientConfig.Identity identity) {}

  private final RequestGate gate;
  private final @Nullable String catalogId;
  private final Map<String, Integer> pagesOfDatabase = new ConcurrentHashMap<>();
  private final Lazy<Connection> connection = new Lazy<>(this::connect);

  public GlueCatalog(CatalogSettings settings, RequestGate gate) {
    super(settings);
    this.gate = gate;
    this.catalogId = settings.properties().get("glue.id");
  }

  @Override
  public Listing list() {
    ListingBuilder listing = new ListingBuilder(settings);
    listing.eachNamespace(
        databases(),
        database ->
            scan(
                database,
                (name, table) -> {
                  if (table.isWatchable()) {
                    listing.add(List.of(database), name);
                  }
                }));
    return listing.build();
  }

  private List<String> databases() {
    List<String> names = new ArrayList<>();
    eachPage(
        token -> {
          GetDatabasesResponse page =
              call(
                  "list the databases of Glue",
                  "glue:GetDatabases",
                  glue ->
                      glue.getDatabases(
                          get -> get.catalogId(catalogId).maxResults(PAGE_SIZE).nextToken(token)));
          page.databaseList().forEach(database -> names.add(database.name()));
          return page.nextToken();
        });
    return names;
  }

  private void scan(String database, BiConsumer<String, MetastoreTable> visit) {
    GetTablesRequest.Builder request =
        GetTablesRequest.builder()
            .catalogId(catalogId)
            .databaseName(database)
            .maxResults(PAGE_SIZE);
    int pages =
        eachPage(
            token -> {
              GetTablesResponse page =
                  call(
                      "list the tables in " + database,
                      "glue:GetTables on the database and its tables, or exclude it",
                      glue -> glue.getTables(request.nextToken(token).build()));
              page.tableList().forEach(table -> visit.accept(table.name(), describe(table)));
              return page.nextToken();
            });
    pagesOfDatabase.put(database, pages);
  }

  /** Fetches every page, each with the token from the previous one. Returns the page count. */
  private static int eachPage(Function<@Nullable String, @Nullable String> page) {
    Set<String> tokensSeen = new HashSet<>();
    for (String token = page.apply(null);
        token != null && !token.isEmpty();
        token = page.apply(token)) {
      if (!tokensSeen.add(token)) {
        throw Failures.badResponse("list the contents of Glue", "it repeats a page token");
      }
    }
    return tokensSeen.size() + 1;
  }

  @Override
  protected Map<String, MetastoreTable> loadBatch(String database, List<TableName> tables) {
    Map<String, MetastoreTable> listed = new HashMap<>();
    try {
      if (tables.size() > pagesOfDatabase.getOrDefault(database, 1)) {
        scan(database, listed::put);
      }
    } catch (ReadException e) {
      if (e.problem().code() != Reason.NOT_FOUND) {
        throw e;
      }
    }
    return listed;
  }

  @Override
  protected Optional<MetastoreTable> load(String database, TableName table) {
    return call(
        "load " + table,
        "glue:GetTable on it, and DESCRIBE if Lake Formation governs it",
        glue -> {
          try {
            GetTableRequest.Builder request = GetTableRequest.builder().catalogId(catalogId);
            Table found =
                glue.getTable(request.databaseName(database).name(table.name()).build()).table();
            if (found == null) {
              throw Failures.badResponse("load " + table, "the answer is not from Glue");
            }
            return Optional.of(describe(found));
          } catch (EntityNotFoundException e) {
            return Optional.empty();
          }
        });
  }

  private static MetastoreTable describe(Table table) {
    StorageDescriptor storage = table.storageDescriptor();
    return new MetastoreTable(
        table.tableType(),
        table.parameters(),
        storage == null ? null : storage.location(),
        storage == null || storage.serdeInfo() == null
            ? null
            : storage.serdeInfo().parameters().get("path"));
  }

  private <T> T call(String action, String permission, Function<GlueClient, T> request) {
    GlueClient glue = connection.get().client();
    gate.pass();
    try {
      return request.apply(glue);
    } catch (SdkException e) {
      throw AwsFailures.of(e, action, permission);
    }
  }

  private Connection connect() {
    AwsClientConfig access = new AwsClientConfig(settings.properties(), "glue", settings.timeout());
    Region region = access.requiredRegion();
    AwsClientConfig.Identity identity = access.identity();
    GlueClientBuilder builder = GlueClient.builder().credentialsProvider(identity);
    return new Connection(access.configure(builder, region).build(), identity);
  }

  @Override
  public void close() {
    connection.ifCreated(open -> open.client().close());
    connection.ifCreated(open -> open.identity().close());
    stores.close();
  }
}
