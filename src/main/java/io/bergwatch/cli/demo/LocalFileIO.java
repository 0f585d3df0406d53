package io.bergwatch.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;

/** A {@link FileIO} for the local disk. Iceberg's own needs Hadoop. */
public final class LocalFileIO implements FileIO {
  @Override
  public InputFile newInputFile(String path) {
    return org.apache.iceberg.Files.localInput(path);
  }

  @Override
  public OutputFile newOutputFile(String path) {
    return org.apache.iceberg.Files.localOutput(path);
  }

  @Override
  public void deleteFile(String path) {
    Uncheck.apply(Files::deleteIfExists, Path.of(path));
  }

  static void writeAtomically(Path file, String content) {
    Path temporary = file.resolveSibling("." + UUID.randomUUID() + ".tmp");
    Uncheck.run(() -> FileUtils.write(temporary.toFile(), content, UTF_8));
    Uncheck.get(() -> Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE));
  }
}
