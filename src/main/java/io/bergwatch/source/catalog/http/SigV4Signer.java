package io.bergwatch.source.catalog.http;

import io.bergwatch.source.storage.AwsClientConfig;
import io.bergwatch.support.Lazy;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.RESTSigV4AuthSession;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.auth.AuthSession;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.signer.Aws4Signer;
import software.amazon.awssdk.regions.Region;

/** Signs GET requests for AWS with Iceberg's signer. */
final class SigV4Signer implements AutoCloseable {
  private final Lazy<AuthSession> session;

  SigV4Signer(Map<String, String> properties, Duration timeout) {
    this.session = new Lazy<>(() -> session(properties, timeout));
  }

  ApiRequest sign(ApiRequest call) {
    HTTPRequest signed =
        session
            .get()
            .authenticate(
                ImmutableHTTPRequest.builder()
                    .method(HTTPRequest.HTTPMethod.GET)
                    .path(call.url())
                    .headers(HTTPHeaders.of(call.headers()))
                    .build());
    Map<String, String> headers = new HashMap<>();
    signed.headers().entries().forEach(header -> headers.put(header.name(), header.value()));
    return call.withHeaders(headers);
  }

  @SuppressWarnings("deprecation") // Iceberg's session takes no other signer
  private static AuthSession session(Map<String, String> properties, Duration timeout) {
    AwsClientConfig access = new AwsClientConfig(properties, "rest", timeout);
    return new RESTSigV4AuthSession(
        Aws4Signer.create(), AuthSession.EMPTY, new SigningProperties(properties, access));
  }

  @Override
  public void close() {
    session.ifCreated(AuthSession::close);
  }

  /** Finds the region and the credentials as for any other AWS service. */
  private static final class SigningProperties extends AwsProperties {
    private final transient AwsClientConfig access;

    SigningProperties(Map<String, String> properties, AwsClientConfig access) {
      super(properties);
      this.access = access;
    }

    @Override
    public Region restSigningRegion() {
      return access.requiredRegion();
    }

    @Override
    public AwsCredentialsProvider restCredentialsProvider() {
      return access.identity();
    }
  }
}
