package io.bergwatch.source.avro;

import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.apache.avro.file.Codec;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.XZCodec;
import org.tukaani.xz.XZInputStream;

/** Avro's own xz codec allocates whatever dictionary a block asks for, which can be gigabytes. */
final class BoundedXzCodec extends XZCodec {
  private final int maxBytes;

  private BoundedXzCodec(int maxBytes) {
    super(DEFAULT_COMPRESSION);
    this.maxBytes = maxBytes;
  }

  /** Replaces Avro's codec. The limit is for a block, and for its dictionary. */
  static void register(int maxBytes) {
    CodecFactory.addCodec(
        DataFileConstants.XZ_CODEC,
        new CodecFactory() {
          @Override
          protected Codec createInstance() {
            return new BoundedXzCodec(maxBytes);
          }
        });
  }

  @Override
  public ByteBuffer decompress(ByteBuffer block) throws IOException {
    byte[] compressed = new byte[block.remaining()];
    block.get(compressed);
    try (InputStream in = new XZInputStream(new ByteArrayInputStream(compressed), maxBytes >> 10)) {
      return ByteBuffer.wrap(in.readNBytes(maxBytes));
    } catch (EOFException e) {
      // Avro would take this exception for the end of the file.
      throw new IOException("The block is cut short", e);
    }
  }
}
