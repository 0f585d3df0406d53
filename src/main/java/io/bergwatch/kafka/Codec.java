package io.bergwatch.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import io.bergwatch.support.json.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Values on Kafka: a JSON object whose first field, {@code v}, is the format version. */
public final class Codec<T> {
  private static final int VERSION = 1;
  private static final byte[] OPENING = ("{\"v\":" + VERSION + ",").getBytes(UTF_8);
  private static final int GZIP_ABOVE = 256 << 10;
  private static final int MAX_INFLATED = 128 << 20;
  private static final ObjectMapper TERSE =
      Json.MAPPER.copy().setDefaultPropertyInclusion(JsonInclude.Include.NON_NULL);

  private final ObjectReader reader;
  private final ObjectWriter writer;
  private final boolean packed;

  private Codec(ObjectMapper mapper, Class<T> type, boolean packed) {
    this.reader = mapper.readerFor(type);
    this.writer = mapper.writerFor(type);
    this.packed = packed;
  }

  /** For topics that other programs read: always plain JSON, with every field. */
  public static <T> Codec<T> of(Class<T> type) {
    return new Codec<>(Json.MAPPER, type, false);
  }

  /** For bergwatch's own topics: nulls are left out, and a large value is gzipped. */
  public static <T> Codec<T> packed(Class<T> type) {
    return new Codec<>(TERSE, type, true);
  }

  /**
   * Encodes a value.
   *
   * @throws IllegalArgumentException when it would not fit a record, since sending it anyway would
   *     stop a transactional producer for good
   */
  public byte[] encode(T value) {
    try {
      byte[] json = writer.writeValueAsBytes(value);
      byte[] versioned = Arrays.copyOf(OPENING, OPENING.length + json.length - 1);
      System.arraycopy(json, 1, versioned, OPENING.length, json.length - 1);
      byte[] encoded = packed && versioned.length > GZIP_ABOVE ? gzip(versioned) : versioned;
      if (encoded.length > Topic.MAX_RECORD_BYTES - (64 << 10)) {
        throw new IllegalArgumentException(
            "A value of " + encoded.length + " bytes does not fit in a Kafka record");
      }
      return encoded;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Throws {@link MalformedRecordException}, which never quotes the record, for anything else. */
  public T decode(byte @Nullable [] value) {
    if (value == null) {
      throw new MalformedRecordException("the record has no value");
    }
    try {
      byte[] json = value.length > 1 && value[0] == 0x1f ? gunzip(value) : value;
      requireKnownVersion(json);
      return reader.readValue(json);
    } catch (JsonProcessingException e) {
      throw new MalformedRecordException(
          "the value is not a valid "
              + reader.getValueType().getRawClass().getSimpleName()
              + " ("
              + e.getClass().getSimpleName()
              + ")");
    } catch (IOException e) {
      throw new MalformedRecordException("the value is neither JSON nor gzipped JSON");
    }
  }

  private void requireKnownVersion(byte[] json) throws IOException {
    try (JsonParser parser = reader.createParser(json)) {
      if (parser.nextToken() != JsonToken.START_OBJECT || !"v".equals(parser.nextFieldName())) {
        throw new MalformedRecordException("the value does not start with a format version");
      }
      int version = parser.nextIntValue(-1);
      if (version != VERSION) {
        throw new MalformedRecordException(
            "the value has format version "
                + version
                + " and this release reads "
                + VERSION
                + ": run the release that wrote it, or a later one");
      }
    }
  }

  private static byte[] gzip(byte[] plain) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(plain);
    }
    return bytes.toByteArray();
  }

  private static byte[] gunzip(byte[] compressed) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(compressed))) {
      return in.readNBytes(MAX_INFLATED);
    }
  }
}
