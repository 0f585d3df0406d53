package io.bergwatch.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.bergwatch.source.history.MetadataJson;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * What the fuzzer's bytes are taken for. Whatever they are, a read either refuses them as a table's
 * own fault, or yields something that passes the codecs and the rules, and then stands still.
 */
enum Target {
  /** Metadata files that follow one another, with a zero byte between them. */
  METADATA {
    @Override
    void feed(byte[] input, Reads reads) {
      int number = 0;
      for (byte[] part : parts(input)) {
        String location = "/t/metadata/v" + ++number + ".metadata.json";
        reads.files.put(location, part);
        reads.poll(location);
      }
    }
  },

  /** Commits that follow one another likewise, of which the first was converted. */
  DELTA_LOG {
    @Override
    void feed(byte[] input, Reads reads) {
      reads.files.put(
          ONLY_FILE,
          new MetadataJson(TABLE)
              .append(1)
              .property("delta-version", "0")
              .root
              .toString()
              .getBytes(UTF_8));
      int version = 0;
      for (byte[] part : parts(input)) {
        reads.files.put(String.format(Locale.ROOT, "/t/_delta_log/%020d.json", version++), part);
        reads.poll(ONLY_FILE);
      }
    }
  },

  /** See {@link Edits}. */
  EDITS {
    @Override
    void feed(byte[] input, Reads reads) {
      Edits.feed(input, reads);
    }
  },

  /** The manifest list of a snapshot that has no counters. */
  MANIFEST_LIST {
    @Override
    void feed(byte[] input, Reads reads) {
      MetadataJson json = new MetadataJson(TABLE).commit(1);
      ((ObjectNode) json.root.at("/snapshots/0")).put("manifest-list", "/t/metadata/list.avro");
      reads.files.put("/t/metadata/list.avro", input);
      reads.files.put(ONLY_FILE, json.root.toString().getBytes(UTF_8));
      reads.poll(ONLY_FILE);
    }
  };

  private static final Path TABLE = Path.of("/t");
  private static final String ONLY_FILE = "/t/metadata/v1.metadata.json";

  abstract void feed(byte[] input, Reads reads);

  void run(byte[] input) {
    feed(input, new Reads());
  }

  private static List<byte[]> parts(byte[] input) {
    return Stream.of(new String(input, StandardCharsets.ISO_8859_1).split("\0", 4))
        .map(part -> part.getBytes(StandardCharsets.ISO_8859_1))
        .toList();
  }
}
