package io.bergwatch.cli.serve;

import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.support.DiskSpace;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.Uncheck;

/** The folder that holds what one process keeps, locked against any other. */
record DataDirectory(Path folder, FileChannel lock) implements AutoCloseable {
  private static final String FORMAT = "1";

  static DataDirectory open(Path given) {
    Path folder = given.toAbsolutePath().normalize();
    try {
      Files.createDirectories(folder);
      Optional<String> full = DiskSpace.of(folder).full();
      if (full.isPresent()) {
        throw new CommandFailure(ExitStatus.BAD_USAGE, full.get());
      }
      FileChannel lock =
          FileChannel.open(
              folder.resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      if (lock.tryLock() == null) {
        lock.close();
        throw refused(folder, "is in use by another bergwatch. Stop that one, or choose");
      }
      DataDirectory directory = new DataDirectory(folder, lock);
      if (!directory.readOrCreate("format", FORMAT).equals(FORMAT)) {
        lock.close();
        throw refused(folder, "was written by a later release. Run that one, or choose");
      }
      return directory;
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  /** A name for this replica that lasts as long as the folder does. */
  String memberId() {
    try {
      return readOrCreate("member-id", UUID.randomUUID().toString());
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  /** Leaves the embedded broker's address where a consumer of the public topics can find it. */
  void writeBrokerAddress(String address) {
    try {
      Files.writeString(folder.resolve("kafka-address"), address + "\n");
    } catch (IOException e) {
      throw unwritable(folder, e);
    }
  }

  /** Reads the file. If it is missing or empty, the initial value is written first. */
  private String readOrCreate(String name, String initial) throws IOException {
    Path file = folder.resolve(name);
    if (Files.notExists(file) || Files.size(file) == 0) {
      Files.writeString(file, initial + "\n");
    }
    return Files.readString(file).strip();
  }

  private static CommandFailure unwritable(Path folder, IOException cause) {
    return refused(folder, "cannot be written (" + cause.getClass().getSimpleName() + "). Choose");
  }

  private static CommandFailure refused(Path folder, String why) {
    return new CommandFailure(
        ExitStatus.BAD_USAGE, "The data directory " + folder + " " + why + " another --data-dir.");
  }

  @Override
  public void close() {
    Uncheck.run(lock::close);
  }
}
