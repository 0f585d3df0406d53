package io.bergwatch.source.storage;

import com.azure.core.exception.ClientAuthenticationException;
import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.HttpClientOptions;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobItemProperties;
import com.azure.storage.blob.models.BlobProperties;
import com.azure.storage.blob.models.BlobRange;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.common.policy.RequestRetryOptions;
import com.azure.storage.common.policy.RetryPolicyType;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClientBuilder;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.io.InputStream;
import java.net.URL;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.azure.AzureProperties;

/**
 * Azure Data Lake Storage, with Iceberg's authentication. It uses the account's Blob endpoint,
 * which can list one level with or without a hierarchical namespace.
 */
final class AdlsStorage implements Storage {
  private static final String PERMISSION = "the role Storage Blob Data Reader";
  private static final Pattern LOCATION = Pattern.compile("\\w+://([^@/]+)@([^/]+)/?(.*)");

  private static final Pattern AZURE_HOST =
      Pattern.compile(
          "[\\w.-]+\\.(core\\.(windows\\.net|usgovcloudapi\\.net|chinacloudapi\\.cn)"
              + "|storage\\.azure\\.net|fabric\\.microsoft\\.com)");

  private record Address(String container, String host, String path) {
    static Address of(String location) {
      Matcher parts = LOCATION.matcher(Locations.normalize(location));
      if (!parts.matches()) {
        throw new ReadException(
            Reason.UNSUPPORTED,
            location
                + " names no container. Write it as abfss://container@account.dfs.core.windows.net/path.");
      }
      return new Address(parts.group(1), parts.group(2), parts.group(3));
    }
  }

  private final Map<String, BlobContainerClient> containers = new ConcurrentHashMap<>();
  private final Map<String, String> properties;
  private final Duration timeout;
  private final ClientCache clients;
  private final HttpClient http;

  private AdlsStorage(Map<String, String> properties, Duration timeout, ClientCache clients) {
    this.properties = properties;
    this.timeout = timeout;
    this.clients = clients;
    HttpClientOptions options =
        new HttpClientOptions()
            .setConnectTimeout(timeout)
            .setResponseTimeout(timeout)
            .setReadTimeout(timeout);
    // Azure's clients have nothing to close: their idle connections time out.
    this.http =
        clients.get(
            HttpClient.class,
            HttpClient.class,
            () -> HttpClient.createDefault(options),
            client -> {});
  }

  /** Returns the interface, so that no Azure class is loaded before this is called. */
  static Storage create(Map<String, String> properties, Duration timeout, ClientCache clients) {
    return new AdlsStorage(properties, timeout, clients);
  }

  @Override
  public InputStream open(String location) {
    return open(location, new BlobRange(0));
  }

  @Override
  public byte[] readRange(String location, long offset, int length) {
    return Uncheck.get(
        () -> {
          try (InputStream part = open(location, new BlobRange(offset, (long) length))) {
            return part.readNBytes(length);
          }
        });
  }

  private InputStream open(String location, BlobRange range) {
    String action = "read " + location;
    try {
      InputStream body = blob(Address.of(location)).openInputStream(range, null);
      return new DownloadStream(body, body, action, timeout);
    } catch (RuntimeException e) {
      throw isNotFound(e) ? Failures.notFound(location) : failure(action, e);
    }
  }

  @Override
  public Optional<Entry> stat(String location) {
    Address address = Address.of(location);
    if (address.path().isEmpty()) {
      return Optional.empty();
    }
    try {
      BlobProperties found = blob(address).getProperties();
      String name = Locations.name(address.path());
      return Optional.of(
              new Entry(name, false, found.getBlobSize(), found.getLastModified().toInstant()))
          .filter(file -> !found.getMetadata().containsKey("hdi_isfolder"));
    } catch (RuntimeException e) {
      if (isNotFound(e)) {
        return Optional.empty();
      }
      throw failure("read " + location, e);
    }
  }

  @Override
  public List<Entry> listAfter(String folder, String name) {
    Address address = Address.of(folder);
    String prefix = address.path().isEmpty() ? "" : address.path() + "/";
    ListBlobsOptions options =
        new ListBlobsOptions()
            .setPrefix(prefix)
            .setStartFrom(name.isEmpty() ? null : prefix + name);
    Map<String, Entry> entries = new HashMap<>();
    try {
      for (BlobItem item : container(address).listBlobsByHierarchy("/", options, null)) {
        Entry entry = entry(item.getName().substring(prefix.length()), item);
        // Without a hierarchical namespace, Hadoop marks a folder with an empty file of its name.
        entries.merge(entry.name(), entry, (one, other) -> one.folder() ? one : other);
      }
    } catch (RuntimeException e) {
      throw failure("list " + folder, e);
    }
    entries.keySet().removeIf(each -> each.compareTo(name) <= 0);
    return List.copyOf(entries.values());
  }

  private static Entry entry(String name, BlobItem item) {
    if (name.endsWith("/")) {
      return new Entry(name.substring(0, name.length() - 1), true, 0, Instant.EPOCH);
    }
    BlobItemProperties file = item.getProperties();
    return new Entry(name, false, file.getContentLength(), file.getLastModified().toInstant());
  }

  private BlobClient blob(Address address) {
    return container(address).getBlobClient(address.path());
  }

  private BlobContainerClient container(Address address) {
    return containers.computeIfAbsent(
        address.container() + "@" + address.host(), key -> clientFor(key, address));
  }

  /** A token may be valid for one table and one hour, so only the other clients are shared. */
  private BlobContainerClient clientFor(String container, Address address) {
    Map<String, String> resolved = withIcebergNames(address.host());
    String endpoint = resolved.get("adls.connection-string." + address.host());
    boolean hasSasToken = resolved.containsKey("adls.sas-token." + address.host());
    if (endpoint == null && !AZURE_HOST.matcher(address.host()).matches()) {
      // Table metadata can name any host, and credentials must not be sent to an unknown one.
      throw new ReadException(
          Reason.UNSUPPORTED,
          "%s is not a host of Azure Storage. To trust it, set adls.connection-string.%1$s to its URL."
              .formatted(address.host()));
    }
    Supplier<BlobContainerClient> connect = () -> connect(address, resolved, hasSasToken);
    return hasSasToken || resolved.containsKey("adls.token")
        ? connect.get()
        : clients.get(container + " " + endpoint, BlobContainerClient.class, connect, client -> {});
  }

  private BlobContainerClient connect(
      Address address, Map<String, String> resolved, boolean hasSasToken) {
    DataLakeFileSystemClientBuilder builder =
        new DataLakeFileSystemClientBuilder()
            .httpClient(http)
            .addPolicy((call, next) -> next.process().map(AdlsStorage::requireAzureResponse))
            .retryOptions(
                new RequestRetryOptions(
                    RetryPolicyType.FIXED, 1, (Duration) null, null, null, null));
    new AzureProperties(resolved).applyClientConfiguration(address.host(), builder);
    if (!hasSasToken && properties.containsKey("adls.client-secret")) {
      builder.credential(
          new ClientSecretCredentialBuilder()
              .tenantId(properties.get("adls.tenant-id"))
              .clientId(properties.get("adls.client-id"))
              .clientSecret(properties.get("adls.client-secret"))
              .httpClient(http)
              .build());
    }
    DataLakeFileSystemClient authenticated =
        builder.fileSystemName(address.container()).buildClient();
    return new BlobContainerClientBuilder()
        .pipeline(authenticated.getHttpPipeline())
        .endpoint(authenticated.getFileSystemUrl().replaceFirst("\\.dfs\\.", ".blob."))
        .buildClient();
  }

  /** The client would mistake a proxy's error page for an empty listing or a file. */
  private static HttpResponse requireAzureResponse(HttpResponse response) {
    if (response.getHeaderValue(HttpHeaderName.X_MS_REQUEST_ID) != null) {
      return response;
    }
    response.close();
    Reason reason = Failures.reasonOf(response.getStatusCode());
    URL url = response.getRequest().getUrl();
    throw Failures.errorResponse(
        reason.shared() ? reason : Reason.BAD_RESPONSE,
        "read " + url.getHost() + url.getPath(),
        "HTTP " + response.getStatusCode() + " with a page that is not from Azure",
        PERMISSION,
        null);
  }

  /** Translates PyIceberg's property names, and those that name an account without a domain. */
  private Map<String, String> withIcebergNames(String host) {
    String account = host.replaceFirst("\\..*", "");
    Map<String, String> resolved = new HashMap<>(properties);
    BiConsumer<String, String> alias =
        (otherName, icebergName) ->
            resolved.computeIfAbsent(icebergName, key -> properties.get(otherName));
    alias.accept("adls.sas-token." + account, "adls.sas-token." + host);
    alias.accept("adls.sas-token", "adls.sas-token." + host);
    alias.accept("adls.connection-string." + account, "adls.connection-string." + host);
    alias.accept("adls.account-key", AzureProperties.ADLS_SHARED_KEY_ACCOUNT_KEY);
    if (resolved.containsKey(AzureProperties.ADLS_SHARED_KEY_ACCOUNT_KEY)) {
      resolved.putIfAbsent(
          AzureProperties.ADLS_SHARED_KEY_ACCOUNT_NAME,
          properties.getOrDefault("adls.account-name", account));
    }
    resolved.put(AzureProperties.ADLS_REFRESH_CREDENTIALS_ENABLED, "false");
    return resolved;
  }

  private static boolean isNotFound(RuntimeException failure) {
    return failure instanceof BlobStorageException error
        && BlobErrorCode.BLOB_NOT_FOUND.equals(error.getErrorCode());
  }

  private static ReadException failure(String action, RuntimeException failure) {
    if (failure instanceof BlobStorageException error) {
      // The exception's message is omitted, because it quotes the signed string.
      String code = Objects.toString(error.getErrorCode(), "");
      return Failures.errorResponse(
          code.contains("Authentication")
              ? Reason.UNAUTHENTICATED
              : Failures.reasonOf(error.getStatusCode()),
          action,
          "HTTP " + error.getStatusCode() + " " + code,
          PERMISSION,
          error.getResponse().getHeaderValue(HttpHeaderName.RETRY_AFTER));
    }
    if (failure instanceof ClientAuthenticationException
        || failure instanceof IllegalArgumentException
        || failure.getClass().getSimpleName().startsWith("Msal")) {
      return Failures.of(
          Reason.UNAUTHENTICATED,
          action,
          String.valueOf(failure.getMessage()),
          "Check the adls.* settings.");
    }
    return Failures.noResponse(action, failure);
  }
}
