package io.bergwatch.kafka;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jboss.logging.Logger;

/**
 * Removes the checkpoint files that a crash has damaged. The broker and Kafka Streams rebuild a
 * missing one from the logs, but refuse to start with one that they cannot parse.
 */
public final class CheckpointFiles {
  private static final Logger LOG = Logger.getLogger(CheckpointFiles.class);

  public static void removeDamaged(Path folder) {
    try (Stream<Path> files = Files.exists(folder) ? Files.walk(folder) : Stream.empty()) {
      for (Path file :
          files
              .filter(each -> each.getFileName().toString().matches(".*-checkpoint|\\.checkpoint"))
              .toList()) {
        if (!isSound(Files.readString(file, StandardCharsets.ISO_8859_1))) {
          LOG.warnf(
              "%s is damaged, as after a power cut or a full disk. It is rebuilt from the logs.",
              file);
          Files.delete(file);
        }
      }
    } catch (IOException | UncheckedIOException e) {
      throw new ClusterException(
          "Cannot check the files in %s (%s). Check the disk, and this user's permissions."
              .formatted(folder, e),
          false);
    }
  }

  /** A version, a count, and that many lines. The broker creates these files empty. */
  private static boolean isSound(String text) {
    List<String> lines = text.lines().toList();
    return lines.isEmpty()
        || (lines.size() >= 2
            && lines.get(0).equals("0")
            && lines.get(1).equals(Integer.toString(lines.size() - 2))
            && lines.stream().skip(2).allMatch(line -> line.matches("([\\w.-]+ )?\\d+ -?\\d+")));
  }
}
