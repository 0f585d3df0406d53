package io.bergwatch.source.storage;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.support.secret.Secrets;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * How to reach one AWS service, from the properties of Iceberg or PyIceberg. A property under the
 * service's prefix ({@code s3.}, {@code glue.}, {@code rest.}) outranks one under {@code client.}.
 */
public final class AwsAccess {
  private final Map<String, String> properties;
  private final String service;
  private final Duration timeout;

  public AwsAccess(Map<String, String> properties, String service, Duration timeout) {
    this.properties = properties;
    this.service = service;
    this.timeout = timeout;
  }

  /** Sets all but the credentials. The client makes one attempt, since the poller retries. */
  public <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B configure(
      B builder, Region region) {
    Map<String, String> http = new HashMap<>(properties);
    String millis = String.valueOf(timeout.toMillis());
    http.put(HttpClientProperties.CLIENT_TYPE, HttpClientProperties.CLIENT_TYPE_APACHE);
    http.putIfAbsent(HttpClientProperties.APACHE_CONNECTION_TIMEOUT_MS, millis);
    http.putIfAbsent(HttpClientProperties.APACHE_SOCKET_TIMEOUT_MS, millis);
    // Iceberg shares a pool among all catalogs: one that hangs must not be able to drain it.
    http.putIfAbsent(HttpClientProperties.APACHE_MAX_CONNECTIONS, "10000");
    new HttpClientProperties(http).applyHttpClientConfigurations(builder);
    endpoint().ifPresent(endpoint -> builder.endpointOverride(URI.create(endpoint)));
    return builder
        .region(region)
        .overrideConfiguration(
            client ->
                client.retryStrategy(AwsRetryStrategy.doNotRetry()).apiCallAttemptTimeout(timeout));
  }

  /** The SDK reads these variables by itself, but they decide the region and the addressing too. */
  Optional<String> endpoint() {
    String variable = "AWS_ENDPOINT_URL_" + service.toUpperCase(Locale.ROOT);
    return first(service + ".endpoint")
        .or(() -> Optional.ofNullable(System.getenv(variable)))
        .or(() -> Optional.ofNullable(System.getenv("AWS_ENDPOINT_URL")));
  }

  /** From the properties, else from the endpoint's name, else from the environment. */
  public Optional<Region> region() {
    return first(service + ".signing-region", service + ".region", "client.region")
        .or(() -> first("client.assume-role.region"))
        .or(this::regionInAddress)
        .map(Region::of)
        .or(this::regionOfEnvironment);
  }

  private Optional<String> regionInAddress() {
    Pattern regional = Pattern.compile("\\.([a-z]{2}(-[a-z]+)+-\\d)\\.(vpce\\.)?amazonaws\\.com");
    return endpoint()
        .or(() -> first("uri"))
        .flatMap(address -> regional.matcher(address).results().findFirst())
        .map(found -> found.group(1));
  }

  private Optional<Region> regionOfEnvironment() {
    if (endpoint().isPresent()) {
      // Another maker's server: asking the instance metadata would only cost time.
      return Optional.of(Region.of(requireNonNullElse(System.getenv("AWS_REGION"), "us-east-1")));
    }
    try {
      return Optional.of(DefaultAwsRegionProviderChain.builder().build().getRegion());
    } catch (SdkClientException e) {
      return Optional.empty();
    }
  }

  /** The region, for a service that cannot find it by itself. */
  public Region requiredRegion() {
    return region()
        .orElseThrow(
            () ->
                new ReadException(
                    Reason.UNREACHABLE, "No AWS region is known. Set client.region."));
  }

  /** The keys written under a prefix. */
  Optional<AwsCredentialsProvider> keys(String prefix) {
    String id = properties.get(prefix + ".access-key-id");
    String secret = properties.get(prefix + ".secret-access-key");
    String token = properties.get(prefix + ".session-token");
    if (id == null && secret == null) {
      return Optional.empty();
    }
    if (id == null || secret == null || id.isBlank() || secret.isBlank()) {
      throw new ReadException(
          Reason.UNAUTHENTICATED,
          "Half of an AWS key is missing. Set both %s.access-key-id and %1$s.secret-access-key."
              .formatted(prefix));
    }
    return Optional.of(
        StaticCredentialsProvider.create(
            token == null || token.isEmpty()
                ? AwsBasicCredentials.create(id, secret)
                : AwsSessionCredentials.create(id, secret, token)));
  }

  /** The role that is named, taken with the keys given or else with those of the environment. */
  public Identity identity() {
    Identity own =
        new Identity(keys(service).or(() -> keys("client")).orElseGet(this::provider), List.of());
    Optional<String> role =
        first(service + ".role-arn", "client.assume-role.arn", "client.role-arn");
    if (role.isEmpty()) {
      return own;
    }
    StsClientBuilder builder = StsClient.builder().credentialsProvider(own);
    StsClient sts =
        new AwsAccess(properties, "sts", timeout)
            .configure(builder, region().orElse(Region.US_EAST_1))
            .build();
    AwsCredentialsProvider assumed =
        StsAssumeRoleCredentialsProvider.builder()
            .stsClient(sts)
            .refreshRequest(roleRequest(role.get()))
            .build();
    return new Identity(assumed, List.of(sts, own));
  }

  private AwsCredentialsProvider provider() {
    Optional<String> named = first(AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER);
    if (named.isEmpty()) {
      return DefaultCredentialsProvider.builder()
          .profileName(first(service + ".profile-name", "client.profile-name").orElse(null))
          .build();
    }
    try {
      return new AwsClientProperties(properties).credentialsProvider(null, null, null);
    } catch (IllegalArgumentException e) {
      throw new ReadException(
          Reason.UNAUTHENTICATED, e.getMessage() + ". Correct client.credentials-provider.");
    }
  }

  private AssumeRoleRequest roleRequest(String role) {
    return AssumeRoleRequest.builder()
        .roleArn(role)
        .roleSessionName(
            first("client.assume-role.session-name", "client.role-session-name")
                .orElse("bergwatch"))
        .externalId(properties.get("client.assume-role.external-id"))
        .durationSeconds(first("client.assume-role.timeout-sec").map(Integer::valueOf).orElse(3600))
        .build();
  }

  private Optional<String> first(String... keys) {
    return Stream.of(keys).map(properties::get).filter(Objects::nonNull).findFirst();
  }

  /** Credentials from any source, made known to {@link Secrets} as they are renewed. */
  public static final class Identity implements AwsCredentialsProvider, SdkAutoCloseable {
    private final AwsCredentialsProvider source;
    private final List<SdkAutoCloseable> helpers;

    private Identity(AwsCredentialsProvider source, List<SdkAutoCloseable> helpers) {
      this.source = source;
      this.helpers = helpers;
    }

    @Override
    public AwsCredentials resolveCredentials() {
      try {
        AwsCredentials credentials = source.resolveCredentials();
        if (credentials.secretAccessKey() != null) {
          Secrets.registerIssued(credentials.secretAccessKey());
        }
        if (credentials instanceof AwsSessionCredentials session) {
          Secrets.registerIssued(session.sessionToken());
        }
        return credentials;
      } catch (SdkException e) {
        throw AwsFailures.ofSignIn(e, source instanceof StsAssumeRoleCredentialsProvider);
      }
    }

    @Override
    public void close() {
      if (source instanceof SdkAutoCloseable resource) {
        resource.close();
      }
      helpers.forEach(SdkAutoCloseable::close);
    }
  }
}
