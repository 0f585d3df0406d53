package io.bergwatch.source.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.source.storage.FakeServer.Answer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/** S3's three read calls over objects in memory, in the bucket {@code lake}, two keys to a page. */
public final class FakeS3 implements FakeServer.Handler {
  private static final int PAGE = 2;

  private final NavigableMap<String, String> objects = new ConcurrentSkipListMap<>();

  public FakeS3 put(String key, String content) {
    objects.put(key, content);
    return this;
  }

  public static Answer error(int status, String code) {
    return Answer.xml(status, "<Error><Code>" + code + "</Code><Message>Refused</Message></Error>");
  }

  /**
   * STS's answer to {@code AssumeRole}: the key {@code ROLE}, with secrets that have this prefix.
   */
  public static Answer assumedRole(String secretPrefix) {
    return Answer.xml(
        200,
        """
        <AssumeRoleResponse><AssumeRoleResult><Credentials><AccessKeyId>ROLE</AccessKeyId>
        <SecretAccessKey>%s-secret</SecretAccessKey><SessionToken>%1$s-session</SessionToken>
        <Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></AssumeRoleResult></AssumeRoleResponse>"""
            .formatted(secretPrefix));
  }

  /** The access key that signed a request to any AWS service. */
  public static String signer(FakeServer.Request request) {
    return request.header("Authorization").replaceFirst(".*Credential=([^/]+)/.*", "$1");
  }

  @Override
  public Answer answer(FakeServer.Request request) {
    String[] path = request.uri().getPath().split("/", 3);
    if (!path[1].equals("lake")) {
      return error(404, "NoSuchBucket");
    }
    if (request.query("list-type").equals("2")) {
      return list(request);
    }
    String content = objects.get(path[2]);
    return content == null
        ? error(404, "NoSuchKey")
        : new Answer(
            200,
            Map.of(
                "Last-Modified",
                "Mon, 02 Mar 2026 06:00:00 GMT",
                "Content-Length",
                "" + content.getBytes(UTF_8).length),
            content);
  }

  private Answer list(FakeServer.Request request) {
    String prefix = request.query("prefix");
    List<String> children =
        objects.tailMap(request.query("start-after"), false).keySet().stream()
            .filter(key -> key.startsWith(prefix))
            .map(key -> prefix + key.substring(prefix.length()).replaceFirst("/.*", "/"))
            .distinct()
            .filter(child -> child.compareTo(request.query("continuation-token")) > 0)
            .toList();
    StringBuilder xml = new StringBuilder("<ListBucketResult><Name>lake</Name>");
    for (String child : children.subList(0, Math.min(PAGE, children.size()))) {
      xml.append(
          child.endsWith("/") && !child.equals(prefix)
              ? "<CommonPrefixes><Prefix>" + child + "</Prefix></CommonPrefixes>"
              : "<Contents><Key>%s</Key><Size>%d</Size><LastModified>2026-03-02T06:00:00Z</LastModified></Contents>"
                  .formatted(child, objects.get(child).length()));
    }
    if (children.size() > PAGE) {
      xml.append(
          "<IsTruncated>true</IsTruncated><NextContinuationToken>"
              + children.get(PAGE - 1)
              + "</NextContinuationToken>");
    }
    return Answer.xml(200, xml + "</ListBucketResult>");
  }
}
