package io.bergwatch.source.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.http.Reply;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.iceberg.MetadataFile;
import io.bergwatch.source.storage.JsonFiles;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the answer to loading a table. A tag is a digest of the metadata's location, then the ETag
 * if there is one, so a server without ETags still spares the parsing of an unchanged table.
 */
final class TableReply {
  private static final int DIGEST_LENGTH = 16;
  private static final int LONGEST_ETAG = 256;

  /**
   * A 404 of any other type comes from a proxy, a wrong prefix or a lost file: no sign of a drop.
   */
  private static final Pattern NO_SUCH_TABLE =
      Pattern.compile(
          "(?i)no_?such_?(iceberg)?(table|namespace)|(table|namespace|entity)_?not_?found"
              + "|(table|schema)_does_not_exist");

  private final Reply reply;
  private final String nameUntilKnown;
  private final @Nullable String knownTag;
  private @Nullable String location;
  private @Nullable MetadataFile metadata;

  TableReply(Reply reply, TableName table, @Nullable String knownTag) {
    this.reply = reply;
    this.nameUntilKnown = "The catalog's metadata of " + table;
    this.knownTag = knownTag;
  }

  static Optional<String> etagIn(@Nullable String tag) {
    return tag == null || tag.length() <= DIGEST_LENGTH
        ? Optional.empty()
        : Optional.of(tag.substring(DIGEST_LENGTH));
  }

  Lookup lookup() throws IOException {
    if (reply.status() == 304 && etagIn(knownTag).isPresent()) {
      return Lookup.UNCHANGED;
    }
    if (reply.status() == 404 && NO_SUCH_TABLE.matcher(reply.errorType()).find()) {
      return Lookup.MISSING;
    }
    try (JsonParser parser = JsonFiles.parser(reply.content())) {
      return parser.nextToken() == JsonToken.START_OBJECT && holdsKnownTag(parser)
          ? Lookup.UNCHANGED
          : found();
    } catch (StreamConstraintsException e) {
      throw JsonFiles.failure(nameUntilKnown, e);
    }
  }

  /** Stops reading as soon as the location shows that nothing has changed. */
  private boolean holdsKnownTag(JsonParser parser) throws IOException {
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      parser.nextToken();
      if (field.equals("metadata-location")) {
        location = JsonFiles.text(parser);
        if (location != null && tag(location).equals(knownTag)) {
          return true;
        }
      } else if (field.equals("metadata")) {
        metadata = MetadataFile.parse(parser, requireNonNullElse(location, nameUntilKnown));
      }
      parser.skipChildren();
    }
    return false;
  }

  private Lookup found() {
    if (metadata == null) {
      throw reply.malformed();
    }
    // The specification lets a server keep metadata in no file at all.
    String file =
        location != null && !location.isEmpty()
            ? location
            : "%s/metadata/%d.metadata.json"
                .formatted(
                    requireNonNullElse(metadata.tableLocation(), ""),
                    metadata.updatedAt().toEpochMilli());
    return Lookup.of(
        new Pointer(tag(file), file, metadata.withLocation(file), null, null, List.of(), List.of()),
        knownTag);
  }

  private String tag(String metadataLocation) {
    String etag = requireNonNullElse(reply.header("ETag"), "");
    long digest =
        UUID.nameUUIDFromBytes(metadataLocation.getBytes(UTF_8)).getLeastSignificantBits();
    return HexFormat.of().toHexDigits(digest) + (etag.length() <= LONGEST_ETAG ? etag : "");
  }
}
