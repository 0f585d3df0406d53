package io.bergwatch.source.storage;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/**
 * A local file that is on the disk when it is closed, so that no commit outlasts its files in a
 * power cut.
 */
record DurableFile(Path path) implements OutputFile {
  @Override
  public PositionOutputStream create() {
    return createOrOverwrite();
  }

  @Override
  public PositionOutputStream createOrOverwrite() {
    Uncheck.run(() -> FileUtils.forceMkdirParent(path.toFile()));
    FileOutputStream file = Uncheck.get(() -> new FileOutputStream(path.toFile()));
    OutputStream buffered = new BufferedOutputStream(file);
    return new PositionOutputStream() {
      private long position;

      @Override
      public long getPos() {
        return position;
      }

      @Override
      public void write(int value) throws IOException {
        buffered.write(value);
        position++;
      }

      @Override
      public void write(byte[] bytes, int offset, int length) throws IOException {
        buffered.write(bytes, offset, length);
        position += length;
      }

      @Override
      public void close() throws IOException {
        try (file) {
          if (file.getFD().valid()) {
            buffered.flush();
            file.getFD().sync();
          }
        }
      }
    };
  }

  @Override
  public String location() {
    return path.toString();
  }

  @Override
  public InputFile toInputFile() {
    return org.apache.iceberg.Files.localInput(path.toFile());
  }
}
