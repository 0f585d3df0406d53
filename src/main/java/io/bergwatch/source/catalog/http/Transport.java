package io.bergwatch.source.catalog.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.catalog.RequestGate;
import io.bergwatch.source.storage.Download;
import io.bergwatch.source.storage.Failures;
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
 * Blocking HTTP on kept connections, which costs a fraction of the CPU of an asynchronous client.
 * It follows no redirect, since that would hand the credentials to another address.
 */
final class Transport implements AutoCloseable {
  private final CatalogSettings settings;
  private final RequestGate gate;
  private final @Nullable HttpHost proxy;
  private @Nullable CloseableHttpClient client;
  private boolean closed;

  Transport(CatalogSettings settings, RequestGate gate) {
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

  /** Signs the call only once the gate has let it pass, so that no signature ages in the queue. */
  <T> T send(Call call, UnaryOperator<Call> signing, HttpApi.Reading<T> reading) {
    gate.pass();
    HttpUriRequestBase request = request(signing.apply(call));
    try (ClassicHttpResponse response = client().executeOpen(null, request, null)) {
      return read(call, response, reading, request);
    } catch (IOException | IllegalStateException e) {
      throw Failures.noAnswer(call.action(), e);
    }
  }

  private static HttpUriRequestBase request(Call call) {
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
      Call call,
      ClassicHttpResponse response,
      HttpApi.Reading<T> reading,
      HttpUriRequestBase request)
      throws IOException {
    HttpEntity entity = response.getEntity();
    InputStream content = entity == null ? InputStream.nullInputStream() : entity.getContent();
    InputStream body = new Download(content, () -> {}, call.action(), settings.timeout());
    Reply reply = new Reply(call, response, body);
    boolean readToEnd = false;
    try {
      T result = reading.from(reply);
      if (entity != null) {
        body.transferTo(OutputStream.nullOutputStream());
      }
      readToEnd = true;
      return result;
    } catch (IOException e) {
      // The network's failures are unchecked by now, so this one is the content's.
      throw reply.malformed();
    } finally {
      if (!readToEnd) {
        // Closing would read on to the end, and a body need not have one.
        request.cancel();
      }
    }
  }

  private synchronized CloseableHttpClient client() {
    if (closed) {
      throw new IllegalStateException("the catalog has been closed");
    }
    if (client == null) {
      client = withProxy(builder()).build();
    }
    return client;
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
                        // So that a change of the server's address is followed.
                        .setTimeToLive(TimeValue.ofMinutes(5))
                        .build())
                .build())
        .setDefaultRequestConfig(
            RequestConfig.custom()
                .setConnectionRequestTimeout(timeout)
                .setResponseTimeout(timeout)
                .setProtocolUpgradeEnabled(false)
                .build())
        .setRetryStrategy(new OnClosedConnection())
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
    if (client != null) {
      client.close(CloseMode.GRACEFUL);
    }
  }

  /** A server may close a kept connection just as a request sets out on it. That is no failure. */
  private static final class OnClosedConnection extends DefaultHttpRequestRetryStrategy {
    OnClosedConnection() {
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
