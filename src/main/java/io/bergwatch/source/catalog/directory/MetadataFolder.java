package io.bergwatch.source.catalog.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.iceberg.MetadataFileName;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.text.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The metadata files of one table, and the order in which to read them. */
final class MetadataFolder {
  private static final String HINT = "version-hint.text";

  record ListedFile(MetadataFileName name, long size, Instant modifiedAt) {}

  private static final Comparator<ListedFile> BY_NUMBER =
      comparingLong((ListedFile file) -> file.name().number())
          .thenComparing(ListedFile::modifiedAt)
          .thenComparing(file -> file.name().text());
  private static final Comparator<ListedFile> BY_TIME =
      comparing(ListedFile::modifiedAt).thenComparing(BY_NUMBER);

  private final Storage storage;
  private final String location;
  private final List<ListedFile> files = new ArrayList<>();
  private final boolean hasHint;
  private final boolean hasSubfolders;

  MetadataFolder(Storage storage, String location) {
    this.storage = storage;
    this.location = location;
    List<Storage.Entry> entries = storage.list(location);
    for (Storage.Entry entry : entries) {
      MetadataFileName.parse(entry.name())
          .filter(name -> !entry.folder())
          .ifPresent(name -> files.add(new ListedFile(name, entry.size(), entry.modifiedAt())));
    }
    files.sort(BY_NUMBER.reversed());
    hasHint = entries.stream().anyMatch(entry -> entry.name().equals(HINT));
    hasSubfolders = entries.stream().anyMatch(Storage.Entry::folder);
  }

  String location() {
    return location;
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  boolean hasSubfolders() {
    return hasSubfolders;
  }

  /** Changes when a metadata file is added, removed or rewritten. */
  String tag() {
    StringBuilder listing = new StringBuilder(location);
    for (ListedFile file : files) {
      listing.append("/" + file.name().text() + "/" + file.size());
      listing.append("/" + file.modifiedAt().toEpochMilli());
    }
    return Digest.of(listing.toString());
  }

  String locationOf(String name) {
    return Locations.child(location, name);
  }

  /** Highest number first, without the uncommitted temporary files of a Hadoop table. */
  List<ListedFile> committed() {
    boolean hadoop = files.stream().anyMatch(file -> file.name().prefixed());
    return files.stream().filter(file -> !(hadoop && file.name().isBareUuid())).toList();
  }

  /** The files that may be the current one, the most likely first. */
  Set<ListedFile> candidates() {
    List<ListedFile> committed = committed();
    Set<ListedFile> candidates = new LinkedHashSet<>();
    for (boolean prefixed : List.of(true, false)) {
      committed.stream()
          .filter(file -> file.name().prefixed() == prefixed)
          .findFirst()
          .ifPresent(candidates::add);
    }
    committed.stream().max(BY_TIME).ifPresent(candidates::add);
    candidates.addAll(hinted());
    chainEnds(committed).sorted(BY_TIME.reversed()).forEach(candidates::add);
    return candidates;
  }

  /** The files whose number is one lower. */
  List<ListedFile> previousVersionOf(ListedFile last) {
    MetadataFileName name = last.name();
    return files.stream()
        .filter(file -> file.name().prefixed() == name.prefixed())
        .filter(file -> name.number() > 0 && file.name().number() == name.number() - 1)
        .toList();
  }

  /** If fewer files have the next number, a chain of commits ends at this number. */
  private static Stream<ListedFile> chainEnds(List<ListedFile> files) {
    record Version(boolean prefixed, long number) {}
    Map<Version, Long> counts =
        files.stream()
            .collect(
                groupingBy(
                    file -> new Version(file.name().prefixed(), file.name().number()), counting()));
    return files.stream()
        .filter(
            file -> {
              MetadataFileName name = file.name();
              return name.number() < 0
                  || counts.getOrDefault(new Version(name.prefixed(), name.number()), 0L)
                      > counts.getOrDefault(new Version(name.prefixed(), name.number() + 1), 0L);
            });
  }

  /** The hint may be a number, a file name without its extension, or a path. */
  private List<ListedFile> hinted() {
    String hint = hasHint ? Locations.name(readHint().strip()) : "";
    if (hint.isEmpty()) {
      return List.of();
    }
    long number = hint.matches("[0-9]{1,19}") ? Long.parseUnsignedLong(hint) : -1;
    return files.stream()
        .filter(
            file ->
                (number >= 0 && file.name().number() == number)
                    || file.name().text().equals(hint)
                    || file.name().text().startsWith(hint + "."))
        .limit(4)
        .toList();
  }

  private String readHint() {
    try (InputStream in = storage.open(locationOf(HINT))) {
      return new String(in.readNBytes(2_048), UTF_8);
    } catch (IOException | ReadException e) {
      // The hint is optional, and writers delete it briefly when they replace it.
      return "";
    }
  }
}
