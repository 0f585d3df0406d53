package io.bergwatch.support.yaml;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The files and variables that one load reads. It remembers the files, to notice a change. */
public final class InputFiles {
  /** Parsing takes about 60 times as much memory, and the service must survive a reload. */
  private static final int MAX_MEBIBYTES = 4;

  static final int MAX_BYTES = MAX_MEBIBYTES << 20;

  /** A file's text, or why there is none. */
  record Content(String text, @Nullable String failure) {}

  private final Map<String, String> environment;
  private final Map<Path, Content> seen = new HashMap<>();
  private final Map<Path, List<Long>> large = new ConcurrentHashMap<>();
  private final Map<Path, List<Path>> listings = new HashMap<>();
  private boolean changed;

  public InputFiles(Map<String, String> environment) {
    this.environment = environment;
  }

  /** A path as a file gives it: {@code ~} is the home folder, and any other starts beside it. */
  public static Path resolve(Path file, String path) {
    String home = requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"));
    return path.equals("~") || path.startsWith("~/")
        ? Path.of(home, path.substring(1))
        : file.resolveSibling(path);
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name));
  }

  /** Throws {@link IllegalArgumentException} when the file cannot be read. */
  String text(Path file) {
    Content content = seen.computeIfAbsent(file, InputFiles::read);
    if (content.failure() != null) {
      throw new IllegalArgumentException(file + " " + content.failure());
    }
    return content.text();
  }

  /**
   * For a file that its reader opens itself. It is too large to compare, so its time and size are.
   */
  public void follow(Path file) {
    large.computeIfAbsent(file, InputFiles::stamp);
  }

  /** The file itself or, if its name holds a star, those of its folder that match, by name. */
  List<Path> matching(Path pattern) {
    Path folder = requireNonNullElse(pattern.getParent(), Path.of("."));
    if (folder.toString().contains("*")) {
      throw new IllegalArgumentException("only the name of a file may hold *: list each folder");
    }
    if (!String.valueOf(pattern.getFileName()).contains("*")) {
      return List.of(pattern);
    }
    List<Path> files = listings.computeIfAbsent(pattern, InputFiles::list);
    if (!Files.isDirectory(folder)) {
      follow(folder);
      throw new IllegalArgumentException(folder + " is no folder: check the path");
    }
    return files;
  }

  /** Hidden files are those of editors and of Kubernetes. */
  private static List<Path> list(Path pattern) {
    String[] names =
        requireNonNullElse(
            requireNonNullElse(pattern.getParent(), Path.of(".")).toFile().list(), new String[0]);
    return Stream.of(names)
        .filter(
            name ->
                !name.startsWith(".")
                    && FilenameUtils.wildcardMatch(name, String.valueOf(pattern.getFileName())))
        .sorted()
        .map(pattern::resolveSibling)
        .toList();
  }

  private static List<Long> stamp(Path file) {
    return List.of(file.toFile().lastModified(), file.toFile().length());
  }

  /** Stays true once it is. Compares contents, as times miss quick edits and swapped links. */
  public boolean changed() {
    changed =
        changed
            || listings.entrySet().stream()
                .anyMatch(listing -> !list(listing.getKey()).equals(listing.getValue()))
            || large.entrySet().stream()
                .anyMatch(file -> !stamp(file.getKey()).equals(file.getValue()))
            || seen.entrySet().stream()
                // A pipe, such as a shell's <(...), can be read only once.
                .filter(file -> !isPipe(file.getKey()))
                .anyMatch(file -> !read(file.getKey()).equals(file.getValue()));
    return changed;
  }

  private static boolean isPipe(Path file) {
    return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
  }

  private static Content read(Path file) {
    if (Files.isDirectory(file)) {
      return new Content("", "is a directory: name a file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_BYTES + 1);
      return bytes.length > MAX_BYTES
          ? new Content(
              "",
              "is larger than "
                  + MAX_MEBIBYTES
                  + " MiB: check the path, or use patterns in place of lists of tables")
          : new Content(decode(bytes), null);
    } catch (NoSuchFileException e) {
      return new Content("", "does not exist: check the path");
    } catch (AccessDeniedException e) {
      return new Content("", "may not be read by this user: check its permissions");
    } catch (IOException e) {
      return new Content("", "cannot be read: " + e.getMessage());
    }
  }

  /** UTF-8, or the UTF-16 that Windows marks as such. */
  private static String decode(byte[] bytes) {
    int mark = bytes.length < 2 ? 0 : (bytes[0] & 0xFF) << 8 | (bytes[1] & 0xFF);
    String text = new String(bytes, mark == 0xFFFE || mark == 0xFEFF ? UTF_16 : UTF_8);
    return text.startsWith("\uFEFF") ? text.substring(1) : text;
  }
}
