package io.bergwatch.source.catalog.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.storage.DownloadStream;
import io.bergwatch.source.storage.Failures;
import io.bergwatch.support.Lazy;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProxySelector;
import java.net.SocketException;
import java.net.URI;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClientBuilder;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.SystemDefaultRoutePlanner;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/**
 * Blocking HTTP with pooled connections, which needs much less CPU than an asynchronous client.
 * Redirects are not followed, because that would send the credentials to another address.
 */
final class HttpTransport implements AutoCloseable {
  private final CatalogSettings settings;
  private final RequestGate gate;
  private final @Nullable HttpHost proxy;
  private final Lazy<CloseableHttpClient> client = new Lazy<>(() -> withProxy(builder()).build());
  private boolean closed;

  HttpTransport(CatalogSettings settings, RequestGate gate) {
    this.settings = settings;
    this.gate = gate;
    this.proxy =
        settings.properties().containsKey("rest.client.proxy.hostname")
            ? new HttpHost(
                settings.required("rest.client.proxy.hostname", "proxy"), proxyPort(settings))
            : null;
  }

  private static int proxyPort(CatalogSettings settings) {
    String port = settings.required("rest.client.proxy.port", "3128");
    if (!port.matches("\\d{1,5}")) {
      throw new IllegalArgumentException("rest.client.proxy.port is not a port: write a number");
    }
    return Integer.parseInt(port);
  }

  /** Signs after waiting for the rate limit, so that the signature cannot expire meanwhile. */
  <T> T send(
      ApiRequest call, UnaryOperator<ApiRequest> signer, HttpApi.ResponseHandler<T> handler) {
    gate.pass();
    HttpUriRequestBase request = request(signer.apply(call));
    try (ClassicHttpResponse response = client().executeOpen(null, request, null)) {
      return read(call, response, handler, request);
    } catch (IOException | IllegalStateException e) {
      throw Failures.noResponse(call.action(), e);
    }
  }

  private static HttpUriRequestBase request(ApiRequest call) {
    String body = call.body();
    HttpUriRequestBase request =
        new HttpUriRequestBase(body == null ? "GET" : "POST", URI.create(call.url()));
    call.headers().forEach(request::addHeader);
    request.addHeader("Accept-Encoding", "gzip");
    if (body != null) {
      request.setEntity(new ByteArrayEntity(body.getBytes(UTF_8), null));
    }
    return request;
  }

  private <T> T read(
      ApiRequest call,
      ClassicHttpResponse response,
      HttpApi.ResponseHandler<T> handler,
      HttpUriRequestBase request)
      throws IOException {
    HttpEntity entity = response.getEntity();
    InputStream content = entity == null ? InputStream.nullInputStream() : entity.getContent();
    InputStream body = new DownloadStream(content, () -> {}, call.action(), settings.timeout());
    ApiResponse apiResponse = new ApiResponse(call, response, body);
    boolean readToEnd = false;
    try {
      T result = handler.from(apiResponse);
      if (entity != null) {
        body.transferTo(OutputStream.nullOutputStream());
      }
      readToEnd = true;
      return result;
    } catch (IOException e) {
      // Network failures arrive as ReadException, so this one is caused by the content.
      throw apiResponse.malformed();
    } finally {
      if (!readToEnd) {
        // Closing would read the rest of the body, which may be endless.
        request.cancel();
      }
    }
  }

  private synchronized CloseableHttpClient client() {
    if (closed) {
      throw new IllegalStateException("the catalog has been closed");
    }
    return client.get();
  }

  private HttpClientBuilder builder() {
    Timeout timeout = Timeout.of(settings.timeout());
    int connections = 2 * settings.concurrency() + 2;
    return HttpClients.custom()
        .setConnectionManager(
            PoolingHttpClientConnectionManagerBuilder.create()
                .useSystemProperties()
                .setMaxConnPerRoute(connections)
                .setMaxConnTotal(2 * connections)
                .setDefaultConnectionConfig(
                    ConnectionConfig.custom()
                        .setConnectTimeout(timeout)
                        .setSocketTimeout(timeout)
                        // Reconnects regularly, in case the server's IP address changed.
                        .setTimeToLive(TimeValue.ofMinutes(5))
                        .build())
                .build())
        .setDefaultRequestConfig(
            RequestConfig.custom()
                .setConnectionRequestTimeout(timeout)
                .setResponseTimeout(timeout)
                .setProtocolUpgradeEnabled(false)
                .build())
        .setRetryStrategy(new RetryOnClosedConnection())
        .setUserAgent(settings.properties().getOrDefault("rest.client.user-agent", "bergwatch"))
        .disableRedirectHandling()
        .disableContentCompression()
        .disableCookieManagement()
        .disableConnectionState();
  }

  private HttpClientBuilder withProxy(HttpClientBuilder builder) {
    if (proxy == null) {
      return builder.setRoutePlanner(new SystemDefaultRoutePlanner(ProxySelector.getDefault()));
    }
    BasicCredentialsProvider credentials = new BasicCredentialsProvider();
    String user = settings.properties().get("rest.client.proxy.username");
    if (user != null) {
      char[] password =
          settings.properties().getOrDefault("rest.client.proxy.password", "").toCharArray();
      credentials.setCredentials(
          new AuthScope(proxy), new UsernamePasswordCredentials(user, password));
    }
    return builder.setProxy(proxy).setDefaultCredentialsProvider(credentials);
  }

  @Override
  public synchronized void close() {
    closed = true;
    client.ifCreated(created -> created.close(CloseMode.GRACEFUL));
  }

  /** Retries once if the server closed a pooled connection just as the request was sent. */
  private static final class RetryOnClosedConnection extends DefaultHttpRequestRetryStrategy {
    RetryOnClosedConnection() {
      super(1, TimeValue.ZERO_MILLISECONDS, List.of(), List.of());
    }

    @Override
    public boolean retryRequest(
        HttpRequest request, IOException failure, int attempt, HttpContext context) {
      return attempt == 1
          && (failure instanceof NoHttpResponseException
              || failure.getClass() == SocketException.class);
    }
  }
}
