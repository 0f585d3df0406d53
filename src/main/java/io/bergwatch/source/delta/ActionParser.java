package io.bergwatch.source.delta;

import static io.bergwatch.source.storage.JsonFiles.eachField;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.bergwatch.model.table.Change.Effect;
import io.bergwatch.source.storage.JsonFiles;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.source.storage.Timestamps;
import io.bergwatch.support.text.Digest;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses a commit file, which has one action per line, a checksum file, or a checkpoint. */
final class ActionParser {
  /** Writers put the important actions first, and millions of file actions may follow. */
  private static final int MAX_FILE_ACTIONS = 1_000;

  private static final Pattern MAINTENANCE_OPERATION =
      Pattern.compile("OPTIMIZE|VACUUM|REORG|COMPUTE STATS|FSCK");

  private final Storage storage;
  private final String location;
  private final String name;
  private int actions;
  private long files;
  private boolean dataChange;
  private boolean sawCommitInfo;
  private long timestamp = -1;
  private long inCommitTimestamp = -1;
  private @Nullable String operation;
  private @Nullable String engine;
  private @Nullable String tableId;
  private @Nullable String schema;
  private boolean uniformEnabled;

  ActionParser(Storage storage, String log, String name) {
    this.storage = storage;
    this.location = Locations.child(log, name);
    this.name = name;
  }

  LogCommit commit(long version, Supplier<Instant> modifiedAt) {
    DeltaMetadata metadata = metadata(version).orElse(null);
    Instant at = Timestamps.of(inCommitTimestamp >= 0 ? inCommitTimestamp : timestamp);
    return new LogCommit(
        version,
        Timestamps.isPlausible(at) ? at : modifiedAt.get(),
        operation,
        effect(),
        engine,
        metadata);
  }

  Optional<DeltaMetadata> metadata(long version) {
    return schema()
        .map(text -> new DeltaMetadata(version, name, tableId, uniformEnabled, Digest.of(text)));
  }

  Optional<String> schema() {
    if (!name.endsWith(".parquet")) {
      return JsonFiles.read(storage, location, this::readActions);
    }
    Checkpoint.read(storage, location)
        .ifPresent(
            checkpoint -> {
              tableId = checkpoint.tableId();
              schema = checkpoint.schema();
              uniformEnabled = checkpoint.uniformEnabled();
            });
    return Optional.ofNullable(schema);
  }

  private Optional<String> readActions(JsonParser parser) throws IOException {
    while (!(dataChange && sawCommitInfo && files > MAX_FILE_ACTIONS)
        && parser.nextToken() != null) {
      if (!parser.isExpectedStartObjectToken()) {
        throw JsonFiles.corrupt(location, "holds something other than Delta actions");
      }
      actions++;
      eachField(parser, action -> readAction(action, parser));
    }
    if (actions == 0) {
      throw JsonFiles.corrupt(location, "is empty");
    }
    return Optional.ofNullable(schema);
  }

  private void readAction(String action, JsonParser parser) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      return;
    }
    switch (action) {
      case "add", "remove" -> {
        files++;
        eachField(
            parser,
            key -> dataChange |= key.equals("dataChange") && parser.hasToken(JsonToken.VALUE_TRUE));
      }
      case "commitInfo" -> {
        sawCommitInfo = true;
        eachField(parser, key -> readCommitInfo(key, parser));
      }
      // Checksum files use the name "metadata".
      case "metaData", "metadata" -> eachField(parser, key -> readMetadata(key, parser));
      default -> {}
    }
  }

  private void readCommitInfo(String key, JsonParser parser) throws IOException {
    switch (key) {
      case "timestamp" -> timestamp = JsonFiles.number(parser, -1);
      case "inCommitTimestamp" -> inCommitTimestamp = JsonFiles.number(parser, -1);
      case "operation" -> operation = shortText(parser);
      case "engineInfo" -> engine = shortText(parser);
      default -> {}
    }
  }

  private void readMetadata(String key, JsonParser parser) throws IOException {
    switch (key) {
      case "id" -> tableId = shortText(parser);
      case "schemaString" -> schema = JsonFiles.text(parser);
      case "configuration" -> eachField(parser, property -> readProperty(property, parser));
      default -> {}
    }
  }

  private void readProperty(String property, JsonParser parser) throws IOException {
    uniformEnabled |= DeltaMetadata.enablesUniform(property, JsonFiles.text(parser));
  }

  private static @Nullable String shortText(JsonParser parser) throws IOException {
    String text = JsonFiles.text(parser);
    return text == null ? null : Text.clip(text, 60);
  }

  private Effect effect() {
    if (dataChange) {
      return Effect.DATA;
    }
    boolean maintenance =
        files > 0 || (operation != null && MAINTENANCE_OPERATION.matcher(operation).lookingAt());
    return maintenance ? Effect.MAINTENANCE : Effect.EMPTY;
  }
}
