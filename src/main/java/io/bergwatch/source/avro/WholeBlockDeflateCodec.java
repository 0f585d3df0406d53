package io.bergwatch.source.avro;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.apache.avro.file.Codec;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DeflateCodec;

/** Avro's own codec inflates 512 bytes at a time, which was half the cost of reading a manifest. */
final class WholeBlockDeflateCodec extends DeflateCodec {

  private final int maxBytes;

  /** The blocks of one file have about the same size, which by default is a little over this. */
  private int lastSize = DataFileConstants.DEFAULT_SYNC_INTERVAL;

  private WholeBlockDeflateCodec(int maxBytes) {
    super(CodecFactory.DEFAULT_DEFLATE_LEVEL);
    this.maxBytes = maxBytes;
  }

  /** Replaces Avro's codec. The limit is for a block. */
  static void register(int maxBytes) {
    CodecFactory.addCodec(
        DataFileConstants.DEFLATE_CODEC,
        new CodecFactory() {
          @Override
          protected Codec createInstance() {
            return new WholeBlockDeflateCodec(maxBytes);
          }
        });
  }

  @Override
  public ByteBuffer decompress(ByteBuffer block) throws IOException {
    ByteBuffer plain = ByteBuffer.allocate(Math.min(maxBytes, lastSize + lastSize / 16 + 1));
    Inflater inflater = new Inflater(true);
    try {
      inflater.setInput(block);
      for (inflater.inflate(plain);
          !inflater.finished() && !plain.hasRemaining();
          inflater.inflate(plain)) {
        if (plain.capacity() == maxBytes) {
          throw new IOException("The block is too large");
        }
        plain = ByteBuffer.allocate(Math.min(maxBytes, 2 * plain.capacity())).put(plain.flip());
      }
      lastSize = plain.position();
      return plain.flip();
    } catch (DataFormatException e) {
      throw new IOException(e);
    } finally {
      inflater.end();
    }
  }
}
