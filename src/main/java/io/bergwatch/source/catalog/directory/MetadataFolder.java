package io.bergwatch.source.catalog.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.source.iceberg.MetadataName;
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

/** The metadata files of one table, and the order in which they are worth reading. */
final class MetadataFolder {
  private static final String HINT = "version-hint.text";

  record Listed(MetadataName name, long size, Instant modifiedAt) {}

  private static final Comparator<Listed> BY_NUMBER =
      comparingLong((Listed file) -> file.name().number())
          .thenComparing(Listed::modifiedAt)
          .thenComparing(file -> file.name().text());
  private static final Comparator<Listed> BY_TIME =
      comparing(Listed::modifiedAt).thenComparing(BY_NUMBER);

  private final Storage storage;
  private final String location;
  private final List<Listed> files = new ArrayList<>();
  private final boolean hasHint;

  MetadataFolder(Storage storage, String location) {
    this.storage = storage;
    this.location = location;
    List<Storage.Entry> entries = storage.list(location);
    for (Storage.Entry entry : entries) {
      MetadataName.parse(entry.name())
          .filter(name -> !entry.folder())
          .ifPresent(name -> files.add(new Listed(name, entry.size(), entry.modifiedAt())));
    }
    files.sort(BY_NUMBER.reversed());
    hasHint = entries.stream().anyMatch(entry -> entry.name().equals(HINT));
  }

  String location() {
    return location;
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  /** Changes when any metadata file comes, goes or is written again. */
  String tag() {
    StringBuilder listing = new StringBuilder(location);
    for (Listed file : files) {
      listing.append("/" + file.name().text() + "/" + file.size());
      listing.append("/" + file.modifiedAt().toEpochMilli());
    }
    return Digest.of(listing.toString());
  }

  String locationOf(String name) {
    return Locations.child(location, name);
  }

  /** Highest number first, without the drafts of commits to a Hadoop table. */
  List<Listed> committed() {
    boolean hadoop = files.stream().anyMatch(file -> file.name().prefixed());
    return files.stream().filter(file -> !(hadoop && file.name().isBareUuid())).toList();
  }

  /** The files that may be tips, the likeliest first. */
  Set<Listed> suspects() {
    List<Listed> committed = committed();
    Set<Listed> suspects = new LinkedHashSet<>();
    for (boolean prefixed : List.of(true, false)) {
      committed.stream()
          .filter(file -> file.name().prefixed() == prefixed)
          .findFirst()
          .ifPresent(suspects::add);
    }
    committed.stream().max(BY_TIME).ifPresent(suspects::add);
    suspects.addAll(hinted());
    endsOfRuns(committed).sorted(BY_TIME.reversed()).forEach(suspects::add);
    return suspects;
  }

  /** What would be the end of the run without that file. */
  List<Listed> justBefore(Listed last) {
    MetadataName name = last.name();
    return files.stream()
        .filter(file -> file.name().prefixed() == name.prefixed())
        .filter(file -> name.number() > 0 && file.name().number() == name.number() - 1)
        .toList();
  }

  /** Where fewer files have the next number, some line of files has ended. */
  private static Stream<Listed> endsOfRuns(List<Listed> files) {
    record Slot(boolean prefixed, long number) {}
    Map<Slot, Long> counts =
        files.stream()
            .collect(
                groupingBy(
                    file -> new Slot(file.name().prefixed(), file.name().number()), counting()));
    return files.stream()
        .filter(
            file -> {
              MetadataName name = file.name();
              return name.number() < 0
                  || counts.getOrDefault(new Slot(name.prefixed(), name.number()), 0L)
                      > counts.getOrDefault(new Slot(name.prefixed(), name.number() + 1), 0L);
            });
  }

  /** The hint may hold a number, a file's stem or a path. */
  private List<Listed> hinted() {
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
      // It is only a clue, and writers replace it by deleting it first.
      return "";
    }
  }
}
