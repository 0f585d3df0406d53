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
 * Client settings for one AWS service, from Iceberg's or PyIceberg's properties. The service's
 * prefix ({@code s3.}, {@code glue.}, {@code rest.}) overrides {@code client.}.
 */
public final class AwsClientConfig {
  private final Map<String, String> properties;
  private final String service;
  private final Duration timeout;

  public AwsClientConfig(Map<String, String> properties, String service, Duration timeout) {
    this.properties = properties;
    this.service = service;
    this.timeout = timeout;
  }

  /** Sets everything except credentials. Retries are off, because the poller retries. */
  public <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B configure(
      B builder, Region region) {
    Map<String, String> http = new HashMap<>(properties);
    String millis = String.valueOf(timeout.toMillis());
    http.put(HttpClientProperties.CLIENT_TYPE, HttpClientProperties.CLIENT_TYPE_APACHE);
    http.putIfAbsent(HttpClientProperties.APACHE_CONNECTION_TIMEOUT_MS, millis);
    http.putIfAbsent(HttpClientProperties.APACHE_SOCKET_TIMEOUT_MS, millis);
    // All catalogs share this pool, so a catalog that hangs must not be able to exhaust it.
    http.putIfAbsent(HttpClientProperties.APACHE_MAX_CONNECTIONS, "10000");
    new HttpClientProperties(http).applyHttpClientConfigurations(builder);
    endpoint().ifPresent(endpoint -> builder.endpointOverride(URI.create(endpoint)));
    return builder
        .region(region)
        .overrideConfiguration(
            client ->
                client.retryStrategy(AwsRetryStrategy.doNotRetry()).apiCallAttemptTimeout(timeout));
  }

  /** The SDK reads these variables too, but the region and the addressing depend on them. */
  Optional<String> endpoint() {
    String variable = "AWS_ENDPOINT_URL_" + service.toUpperCase(Locale.ROOT);
    return firstProperty(service + ".endpoint")
        .or(() -> Optional.ofNullable(System.getenv(variable)))
        .or(() -> Optional.ofNullable(System.getenv("AWS_ENDPOINT_URL")));
  }

  /** From the properties, else from the endpoint's name, else from the environment. */
  public Optional<Region> region() {
    return firstProperty(service + ".signing-region", service + ".region", "client.region")
        .or(() -> firstProperty("client.assume-role.region"))
        .or(this::regionFromEndpoint)
        .map(Region::of)
        .or(this::regionFromEnvironment);
  }

  private Optional<String> regionFromEndpoint() {
    Pattern regional = Pattern.compile("\\.([a-z]{2}(-[a-z]+)+-\\d)\\.(vpce\\.)?amazonaws\\.com");
    return endpoint()
        .or(() -> firstProperty("uri"))
        .flatMap(address -> regional.matcher(address).results().findFirst())
        .map(found -> found.group(1));
  }

  private Optional<Region> regionFromEnvironment() {
    if (endpoint().isPresent()) {
      // Not an AWS server, so asking the EC2 metadata service would only waste time.
      return Optional.of(Region.of(requireNonNullElse(System.getenv("AWS_REGION"), "us-east-1")));
    }
    try {
      return Optional.of(DefaultAwsRegionProviderChain.builder().build().getRegion());
    } catch (SdkClientException e) {
      return Optional.empty();
    }
  }

  public Region requiredRegion() {
    return region()
        .orElseThrow(
            () ->
                new ReadException(
                    Reason.UNREACHABLE, "No AWS region is known. Set client.region."));
  }

  Optional<AwsCredentialsProvider> staticCredentials(String prefix) {
    String id = properties.get(prefix + ".access-key-id");
    String secret = properties.get(prefix + ".secret-access-key");
    String token = properties.get(prefix + ".session-token");
    if (id == null && secret == null) {
      return Optional.empty();
    }
    if (id == null || secret == null || id.isBlank() || secret.isBlank()) {
      throw new ReadException(
          Reason.UNAUTHENTICATED,
          "The AWS access key is incomplete. Set both %s.access-key-id and %1$s.secret-access-key."
              .formatted(prefix));
    }
    return Optional.of(
        StaticCredentialsProvider.create(
            token == null || token.isEmpty()
                ? AwsBasicCredentials.create(id, secret)
                : AwsSessionCredentials.create(id, secret, token)));
  }

  /** The configured keys or the default credentials, used to assume a role if one is set. */
  public Identity identity() {
    Identity base =
        new Identity(
            staticCredentials(service)
                .or(() -> staticCredentials("client"))
                .orElseGet(this::defaultProvider),
            List.of());
    Optional<String> role =
        firstProperty(service + ".role-arn", "client.assume-role.arn", "client.role-arn");
    if (role.isEmpty()) {
      return base;
    }
    StsClientBuilder builder = StsClient.builder().credentialsProvider(base);
    StsClient sts =
        new AwsClientConfig(properties, "sts", timeout)
            .configure(builder, region().orElse(Region.US_EAST_1))
            .build();
    AwsCredentialsProvider assumed =
        StsAssumeRoleCredentialsProvider.builder()
            .stsClient(sts)
            .refreshRequest(roleRequest(role.get()))
            .build();
    return new Identity(assumed, List.of(sts, base));
  }

  private AwsCredentialsProvider defaultProvider() {
    Optional<String> className = firstProperty(AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER);
    if (className.isEmpty()) {
      return DefaultCredentialsProvider.builder()
          .profileName(firstProperty(service + ".profile-name", "client.profile-name").orElse(null))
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
            firstProperty("client.assume-role.session-name", "client.role-session-name")
                .orElse("bergwatch"))
        .externalId(properties.get("client.assume-role.external-id"))
        .durationSeconds(
            firstProperty("client.assume-role.timeout-sec").map(Integer::valueOf).orElse(3600))
        .build();
  }

  private Optional<String> firstProperty(String... keys) {
    return Stream.of(keys).map(properties::get).filter(Objects::nonNull).findFirst();
  }

  /** Registers each new credential with {@link Secrets}, so that logs mask it. */
  public static final class Identity implements AwsCredentialsProvider, SdkAutoCloseable {
    private final AwsCredentialsProvider source;
    private final List<SdkAutoCloseable> resources;

    private Identity(AwsCredentialsProvider source, List<SdkAutoCloseable> resources) {
      this.source = source;
      this.resources = resources;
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
        throw AwsFailures.ofAuthentication(e, source instanceof StsAssumeRoleCredentialsProvider);
      }
    }

    @Override
    public void close() {
      if (source instanceof SdkAutoCloseable resource) {
        resource.close();
      }
      resources.forEach(SdkAutoCloseable::close);
    }
  }
}
