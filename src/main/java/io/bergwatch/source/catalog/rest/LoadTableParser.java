package io.bergwatch.source.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.http.ApiResponse;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.JsonFiles;
import java.io.IOException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Parses a load-table response. A tag is a digest of the metadata location, followed by the ETag if
 * there is one. So an unchanged table is not parsed, even if the server has no ETags.
 */
final class LoadTableParser {
  private static final int DIGEST_LENGTH = 16;
  private static final int MAX_ETAG_LENGTH = 256;

  private static final Pattern CREDENTIAL =
      Pattern.compile("s3\\.session-token|adls\\.sas-token.*|gcs\\.oauth2\\.token");

  private final ApiResponse response;
  private final String fallbackName;
  private final @Nullable String knownTag;
  private @Nullable String location;
  private @Nullable MetadataFile metadata;
  private boolean hasCredentials;

  LoadTableParser(ApiResponse response, TableName table, @Nullable String knownTag) {
    this.response = response;
    this.fallbackName = "The catalog's metadata of " + table;
    this.knownTag = knownTag;
  }

  static Optional<String> etagIn(@Nullable String tag) {
    return tag == null || tag.length() <= DIGEST_LENGTH
        ? Optional.empty()
        : Optional.of(tag.substring(DIGEST_LENGTH));
  }

  Lookup lookup() throws IOException {
    if (response.status() == 304 && etagIn(knownTag).isPresent()) {
      return Lookup.UNCHANGED;
    }
    if (response.status() != 200) {
      return LoadTableErrors.lookupOf(response);
    }
    try (JsonParser parser = JsonFiles.parser(response.content())) {
      return parser.nextToken() == JsonToken.START_OBJECT && matchesKnownTag(parser)
          ? Lookup.UNCHANGED
          : found();
    } catch (StreamConstraintsException e) {
      throw JsonFiles.failure(fallbackName, e);
    }
  }

  /** Whether the response that was read holds temporary storage credentials. */
  boolean hasCredentials() {
    return hasCredentials;
  }

  /** Stops reading as soon as the location shows that nothing has changed. */
  private boolean matchesKnownTag(JsonParser parser) throws IOException {
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      parser.nextToken();
      if (field.equals("metadata-location")) {
        location = JsonFiles.text(parser);
        if (location != null && tag(location).equals(knownTag)) {
          return true;
        }
      } else if (field.equals("metadata")) {
        metadata = MetadataFile.parse(parser, requireNonNullElse(location, fallbackName));
      } else if (field.equals("storage-credentials")) {
        JsonFiles.eachElement(parser, () -> hasCredentials = true);
      } else if (field.equals("config")) {
        JsonFiles.eachField(parser, key -> hasCredentials |= CREDENTIAL.matcher(key).matches());
      }
      parser.skipChildren();
    }
    return false;
  }

  private Lookup found() {
    if (metadata == null) {
      throw response.malformed();
    }
    // The specification allows metadata that is not stored in a file.
    String file =
        location != null && !location.isEmpty()
            ? location
            : "%s/metadata/%d.metadata.json"
                .formatted(
                    requireNonNullElse(metadata.tableLocation(), ""),
                    metadata.updatedAt().toEpochMilli());
    Pointer pointer = Pointer.to(file).withTag(tag(file));
    return Lookup.of(pointer.withMetadata(metadata.withLocation(file)), knownTag);
  }

  private String tag(String metadataLocation) {
    String etag = requireNonNullElse(response.header("ETag"), "");
    long digest =
        UUID.nameUUIDFromBytes(metadataLocation.getBytes(UTF_8)).getLeastSignificantBits();
    return HexFormat.of().toHexDigits(digest) + (etag.length() <= MAX_ETAG_LENGTH ? etag : "");
  }
}
