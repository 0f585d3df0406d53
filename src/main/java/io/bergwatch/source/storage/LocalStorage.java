package io.bergwatch.source.storage;

import static java.util.Objects.requireNonNull;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public final class LocalStorage implements Storage {
  @Override
  public InputStream open(String location) {
    try {
      return Files.newInputStream(path(location));
    } catch (IOException e) {
      throw failure(location, e);
    }
  }

  @Override
  public Optional<Entry> stat(String location) {
    return entry(path(location)).filter(entry -> !entry.folder());
  }

  @Override
  public List<Entry> listAfter(String folder, String name) {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> children = Files.newDirectoryStream(path(folder))) {
      for (Path child : children) {
        if (String.valueOf(child.getFileName()).compareTo(name) > 0) {
          entry(child).ifPresent(entries::add);
        }
      }
      return entries;
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    } catch (DirectoryIteratorException e) {
      throw failure(folder, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw failure(folder, e);
    }
  }

  private static Optional<Entry> entry(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return Optional.of(
          new Entry(
              String.valueOf(path.getFileName()),
              file.isDirectory(),
              file.size(),
              Instant.ofEpochMilli(file.lastModifiedTime().toMillis())));
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      // Java has no exception class for a path whose parent is a file.
      if (e instanceof FileSystemException
          && Files.isRegularFile(path.resolveSibling(".").normalize())) {
        return Optional.empty();
      }
      throw failure(path.toString(), e);
    }
  }

  private static Path path(String location) {
    try {
      return Path.of(Locations.normalize(location));
    } catch (InvalidPathException e) {
      throw new ReadException(
          Reason.UNSUPPORTED, location + " is not a path on this system: " + e.getReason());
    }
  }

  private static ReadException failure(String location, IOException e) {
    if (e instanceof NoSuchFileException) {
      return Failures.notFound(location);
    }
    if (e instanceof AccessDeniedException) {
      return new ReadException(
          Reason.DENIED, "No permission to read " + location + ". Grant this user read access.");
    }
    return new ReadException(
        Reason.UNREACHABLE,
        "Cannot read " + location + ": " + e.getMessage() + ". Check the disk or mount.");
  }
}
