package io.bergwatch.source.storage;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.luben.zstd.ZstdIOException;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.bergwatch.model.table.Limits;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.support.text.Text;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PushbackInputStream;
import java.util.Arrays;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** Reads the JSON files of tables as streams, compressed or not, within the {@link Limits}. */
public final class JsonFiles {
  /** A level of a schema takes up to three levels of JSON. */
  private static final int MAX_JSON_DEPTH = 3 * Limits.NESTING + 20;

  /** A JSON tree can take about fifty times as much memory as its text. */
  private static final int MAX_TREE_TOKENS = 800_000;

  private static final Pattern CUT_SHORT = Pattern.compile(" is (cut short|empty)");
  private static final byte[] GZIP_MAGIC = {0x1f, (byte) 0x8b};
  private static final byte[] ZSTD_MAGIC = {0x28, (byte) 0xb5, 0x2f, (byte) 0xfd};

  private static final StreamReadConstraints CONSTRAINTS =
      StreamReadConstraints.builder()
          .maxDocumentLength(Limits.FILE_BYTES)
          .maxNestingDepth(MAX_JSON_DEPTH)
          .maxStringLength(Limits.SCHEMA_JSON_BYTES)
          .build();
  private static final JsonFactory STREAMS = factory(CONSTRAINTS);
  private static final JsonFactory TREES =
      factory(CONSTRAINTS.rebuild().maxTokenCount(MAX_TREE_TOKENS).build());

  @FunctionalInterface
  public interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  /** Field names are not cached, because a file could make that cache grow without limit. */
  private static JsonFactory factory(StreamReadConstraints constraints) {
    return JsonFactory.builder()
        .streamReadConstraints(constraints)
        .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
        .build();
  }

  /** Opens the file and passes on its parser. Every failure is a {@link ReadException}. */
  public static <T> T read(Storage storage, String location, Reading<T> reading) {
    try (InputStream stored = storage.open(location);
        JsonParser parser = parser(stored)) {
      return reading.from(parser);
    } catch (IOException e) {
      throw failure(location, e);
    }
  }

  /** A parser that enforces the limits. Compression is detected by content, not by file name. */
  public static JsonParser parser(InputStream stream) throws IOException {
    PushbackInputStream peekable = new PushbackInputStream(stream, ZSTD_MAGIC.length);
    byte[] magic = peekable.readNBytes(ZSTD_MAGIC.length);
    peekable.unread(magic);
    if (Arrays.equals(magic, ZSTD_MAGIC)) {
      return STREAMS.createParser(new ZstdInputStreamNoFinalizer(peekable));
    }
    boolean gzip = Arrays.equals(Arrays.copyOf(magic, GZIP_MAGIC.length), GZIP_MAGIC);
    return STREAMS.createParser(gzip ? new GZIPInputStream(peekable, 1 << 16) : peekable);
  }

  /** A small part of a file, such as one schema, as a tree. */
  public static JsonNode tree(String text, String location) {
    try (JsonParser parser = TREES.createParser(text)) {
      return parser.nextToken() == null
          ? MissingNode.getInstance()
          : JsonUtil.mapper().readTree(parser);
    } catch (IOException e) {
      throw failure(location, e);
    }
  }

  /** Called with the parser on a field's value. Whatever it does not read is skipped. */
  @FunctionalInterface
  public interface FieldVisitor {
    void visit(String name) throws IOException;
  }

  /** Called with the parser on an element. Whatever it does not read is skipped. */
  @FunctionalInterface
  public interface ElementVisitor {
    void visit() throws IOException;
  }

  /** Visits the fields of the current object. A value of another type is skipped. */
  public static void eachField(JsonParser parser, FieldVisitor visitor) throws IOException {
    if (!parser.isExpectedStartObjectToken()) {
      parser.skipChildren();
      return;
    }
    for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
      parser.nextToken();
      visitor.visit(name);
      parser.skipChildren();
    }
  }

  /** Visits the elements of the current array. A value of another type is skipped. */
  public static void eachElement(JsonParser parser, ElementVisitor visitor) throws IOException {
    if (!parser.isExpectedStartArrayToken()) {
      parser.skipChildren();
      return;
    }
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      visitor.visit();
      parser.skipChildren();
    }
  }

  /** The text of a string, number or boolean; null for any other value. */
  public static @Nullable String text(JsonParser parser) throws IOException {
    JsonToken token = parser.currentToken();
    return token.isScalarValue() && token != JsonToken.VALUE_NULL ? parser.getText() : null;
  }

  /** A 64-bit integer, quoted or not; {@code otherwise} for any other value. */
  public static long number(JsonParser parser, long otherwise) throws IOException {
    String text = text(parser);
    try {
      return text == null ? otherwise : Long.parseLong(text);
    } catch (NumberFormatException e) {
      return otherwise;
    }
  }

  /** An error that reads "{@code location fault}", followed by the remedy. */
  public static ReadException corrupt(String location, String fault) {
    return new ReadException(
        Reason.CORRUPT,
        "%s %s. Check that its writer finished, and whether other engines can read the table."
            .formatted(location, fault));
  }

  /** Whether the file ends too early, as it does while it is being written. */
  public static boolean isCutShort(ReadException failure) {
    return failure.problem().code() == Reason.CORRUPT
        && CUT_SHORT.matcher(failure.problem().message()).find();
  }

  /** Distinguishes a corrupt file from one that could not be fetched. */
  public static ReadException failure(String location, IOException e) {
    if (e instanceof StreamConstraintsException tooLarge) {
      return exceeded(location, tooLarge.getOriginalMessage());
    }
    if (e instanceof JsonProcessingException json) {
      // The parser's own message is not used, because it quotes the file.
      JsonLocation at = json.getLocation();
      String position =
          at == null ? "" : " (line " + at.getLineNr() + ", column " + at.getColumnNr() + ")";
      return corrupt(location, "is cut short or is not JSON" + position);
    }
    if (e instanceof ZipException
        || e instanceof ZstdIOException
        || e instanceof EOFException
        || e instanceof CharConversionException) {
      return corrupt(location, "is cut short or damaged");
    }
    return new ReadException(
        e instanceof InterruptedIOException ? Reason.TIMEOUT : Reason.UNREACHABLE,
        "Reading %s failed: %s. Check the network or disk.".formatted(location, e.getMessage()));
  }

  private static ReadException exceeded(String location, String constraint) {
    if (constraint.startsWith("Document length")) {
      return Limits.exceeded(
          location, "1 GiB of JSON", "Expire old snapshots, or exclude the table.");
    }
    if (constraint.startsWith("Document nesting")) {
      return Limits.schemaExceeded(location, Limits.NESTING + " levels of nesting");
    }
    if (constraint.startsWith("Token count")) {
      return Limits.schemaExceeded(
          location, Text.count(MAX_TREE_TOKENS, "JSON token") + " in a schema");
    }
    return Limits.exceeded(
        location,
        "8 MiB in a string, 50,000 characters in a key or 1,000 digits in a number",
        "Exclude the table.");
  }
}
