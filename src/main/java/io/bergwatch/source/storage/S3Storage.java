package io.bergwatch.source.storage;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.services.s3.model.S3Object;

/**
 * S3 and compatible stores. Iceberg's {@code S3FileIO} lists only recursively, which would list all
 * of a table's data files, so this class uses Iceberg's settings but makes its own calls.
 */
final class S3Storage implements Storage {
  /** Up to this size, reading the rest of a file is cheaper than closing the connection. */
  private static final long MAX_DRAIN_BYTES = 256 * 1024;

  private static final Pattern CLIENT_SETTING =
      Pattern.compile("client\\.region|s3\\.(region|endpoint|.*-(access|addressing|enabled))");

  private record Address(String bucket, String key) {
    static Address of(String location) {
      String[] parts = Locations.normalize(location).replaceFirst("^s3:/*", "").split("/", 2);
      if (parts[0].isEmpty()) {
        throw new ReadException(
            Reason.UNSUPPORTED, location + " names no bucket. Write it as s3://bucket/path.");
      }
      return new Address(parts[0], parts.length > 1 ? parts[1] : "");
    }
  }

  private final S3Client client;
  private final AwsRequestOverrideConfiguration withCredentials;
  private final Duration timeout;

  private S3Storage(S3Client client, AwsCredentialsProvider credentials, Duration timeout) {
    this.client = client;
    this.withCredentials =
        AwsRequestOverrideConfiguration.builder().credentialsProvider(credentials).build();
    this.timeout = timeout;
  }

  /** Returns the interface, so that no AWS class is loaded before this is called. */
  static Storage create(Map<String, String> properties, Duration timeout, ClientCache clients) {
    AwsClientConfig access = new AwsClientConfig(properties, "s3", timeout);
    Map<String, String> settings = new HashMap<>(properties);
    settings.keySet().removeIf(key -> !CLIENT_SETTING.matcher(key).matches());
    try {
      S3Client client =
          clients.get(settings, S3Client.class, () -> client(access, settings), S3Client::close);
      return new S3Storage(client, credentials(properties, access, clients), timeout);
    } catch (IllegalArgumentException e) {
      throw Failures.of(
          Reason.UNSUPPORTED,
          "use S3",
          String.valueOf(e.getMessage()),
          "Correct the s3.* settings.");
    }
  }

  private static S3Client client(AwsClientConfig access, Map<String, String> given) {
    return builder(access, given).build();
  }

  /** With no credentials. */
  static S3ClientBuilder builder(AwsClientConfig access, Map<String, String> given) {
    // As in PyIceberg: few servers other than Amazon's have a host name for each bucket.
    boolean customEndpoint = access.endpoint().isPresent();
    boolean virtualHosts = Boolean.parseBoolean(given.get("s3.force-virtual-addressing"));
    Map<String, String> settings = new HashMap<>(given);
    settings.putIfAbsent(
        S3FileIOProperties.PATH_STYLE_ACCESS, String.valueOf(customEndpoint && !virtualHosts));
    settings.putIfAbsent(
        S3FileIOProperties.CROSS_REGION_ACCESS_ENABLED, String.valueOf(!customEndpoint));
    S3ClientBuilder builder =
        S3Client.builder()
            .credentialsProvider(AnonymousCredentialsProvider.create())
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED);
    new S3FileIOProperties(settings).applyServiceConfigurations(builder);
    return access.configure(builder, access.region().orElse(Region.US_EAST_1));
  }

  static AwsCredentialsProvider credentials(
      Map<String, String> properties, AwsClientConfig access, ClientCache clients) {
    if (Boolean.parseBoolean(properties.get("s3.anonymous"))) {
      return AnonymousCredentialsProvider.create();
    }
    Class<AwsClientConfig.Identity> type = AwsClientConfig.Identity.class;
    return access
        .staticCredentials("s3")
        .filter(keys -> !properties.containsKey("s3.role-arn"))
        .orElseGet(
            () -> clients.get(type, type, access::identity, AwsClientConfig.Identity::close));
  }

  @Override
  public InputStream open(String location) {
    return open(location, null);
  }

  @Override
  public byte[] readRange(String location, long offset, int length) {
    return Uncheck.get(
        () -> {
          try (InputStream part = open(location, "bytes=" + offset + "-" + (offset + length - 1))) {
            return part.readNBytes(length);
          }
        });
  }

  private InputStream open(String location, @Nullable String range) {
    Address address = Address.of(location);
    String action = "read " + location;
    if (address.key().isEmpty()) {
      throw new ReadException(Reason.NOT_FOUND, location + " is a bucket, not a file.");
    }
    try {
      ResponseInputStream<GetObjectResponse> body =
          client.getObject(
              get ->
                  get.bucket(address.bucket())
                      .key(address.key())
                      .range(range)
                      .overrideConfiguration(withCredentials));
      long size = requireNonNullElse(body.response().contentLength(), Long.MAX_VALUE);
      return new DownloadStream(
          body, size <= MAX_DRAIN_BYTES ? body : body::abort, action, timeout);
    } catch (SdkException e) {
      throw AwsFailures.code(e).equals("NoSuchKey")
          ? Failures.notFound(location)
          : AwsFailures.of(e, action, "s3:GetObject on it, and s3:ListBucket");
    }
  }

  @Override
  public Optional<Entry> stat(String location) {
    Address address = Address.of(location);
    if (address.key().isEmpty()) {
      return Optional.empty();
    }
    try {
      HeadObjectResponse found =
          client.headObject(
              head ->
                  head.bucket(address.bucket())
                      .key(address.key())
                      .overrideConfiguration(withCredentials));
      return Optional.of(
          file(Locations.name(address.key()), found.contentLength(), found.lastModified()));
    } catch (SdkException e) {
      int status = e instanceof S3Exception error ? error.statusCode() : 0;
      if (status == 404 && !isWebPage((S3Exception) e)) {
        return Optional.empty();
      }
      if (status / 100 == 4 && status != 429) {
        // A HEAD response has no body. Only a GET shows if the key expired or access is denied.
        throwErrorOfGet(location);
      }
      throw AwsFailures.of(e, "read " + location, "s3:GetObject on it, and s3:ListBucket");
    }
  }

  /** A proxy's 404 must not be read as "there is no next commit". */
  private static boolean isWebPage(S3Exception error) {
    return error
        .awsErrorDetails()
        .sdkHttpResponse()
        .firstMatchingHeader("Content-Type")
        .orElse("")
        .contains("html");
  }

  private void throwErrorOfGet(String location) {
    try {
      open(location).close();
    } catch (IOException e) {
      throw Failures.noResponse("read " + location, e);
    }
  }

  @Override
  public List<Entry> listAfter(String folder, String name) {
    Address address = Address.of(folder);
    String prefix = address.key().isEmpty() ? "" : address.key() + "/";
    ListObjectsV2Request request =
        ListObjectsV2Request.builder()
            .bucket(address.bucket())
            .prefix(prefix)
            .delimiter("/")
            .startAfter(name.isEmpty() ? null : prefix + name)
            .overrideConfiguration(withCredentials)
            .build();
    List<Entry> entries = new ArrayList<>();
    try {
      for (ListObjectsV2Response page : client.listObjectsV2Paginator(request)) {
        if (page.name() == null) {
          // The SDK reads any well-formed page, even a proxy's, as an empty listing.
          throw Failures.badResponse("list " + folder, "the answer is not an S3 listing");
        }
        for (CommonPrefix child : page.commonPrefixes()) {
          String path = child.prefix().substring(prefix.length());
          entries.add(new Entry(path.replaceFirst("/$", ""), true, 0, Instant.EPOCH));
        }
        for (S3Object child : page.contents()) {
          entries.add(
              file(child.key().substring(prefix.length()), child.size(), child.lastModified()));
        }
      }
    } catch (SdkException e) {
      throw AwsFailures.of(e, "list " + folder, "s3:ListBucket on " + address.bucket());
    }
    entries.removeIf(entry -> entry.name().compareTo(name) <= 0);
    return entries;
  }

  private static Entry file(String name, @Nullable Long size, @Nullable Instant modifiedAt) {
    return new Entry(
        name, false, requireNonNullElse(size, 0L), requireNonNullElse(modifiedAt, Instant.EPOCH));
  }
}
