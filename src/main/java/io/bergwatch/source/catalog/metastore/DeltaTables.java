package io.bergwatch.source.catalog.metastore;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.text.Digest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the Iceberg side of a Delta table that a catalog holds. */
public final class DeltaTables {
  private DeltaTables() {}

  /** Whether these table properties turn UniForm on. */
  public static boolean asksForIceberg(Map<String, String> properties) {
    return properties
        .getOrDefault("delta.universalFormat.enabledFormats", "")
        .toLowerCase(Locale.ROOT)
        .contains("iceberg");
  }

  /**
   * Where the table stands. Some converters write their metadata without telling the catalog, so
   * with no pointer it is looked for in the table's folder, and only then is it "never converted".
   */
  public static Lookup lookup(
      TableName table,
      @Nullable String metadataLocation,
      @Nullable String root,
      Pointer.DeltaHint delta,
      Storage storage,
      @Nullable String knownTag) {
    String converted = Objects.toString(delta.convertedVersion(), "");
    String versions = "@" + converted + "/" + Objects.toString(delta.head(), "");
    if (metadataLocation != null) {
      String tag = Digest.of(metadataLocation + " " + root) + versions;
      return Lookup.of(
          new Pointer(tag, metadataLocation, null, root, delta, List.of(), List.of()), knownTag);
    }
    if (root == null) {
      return otherFormat(table);
    }
    String folderTag =
        knownTag != null && knownTag.endsWith(versions)
            ? knownTag.substring(0, knownTag.length() - versions.length())
            : null;
    try {
      Lookup inFolder = DirectoryCatalog.look(storage, root, folderTag);
      if (inFolder instanceof Lookup.Found found) {
        Pointer at = found.pointer();
        return new Lookup.Found(
            new Pointer(
                at.tag() + versions,
                at.metadataLocation(),
                at.metadata(),
                root,
                delta,
                at.rivals(),
                at.warnings()));
      }
      return inFolder instanceof Lookup.Missing
          ? new Lookup.Failed(noFiles(table, root))
          : inFolder;
    } catch (ReadException e) {
      return new Lookup.Failed(e);
    }
  }

  private static ReadException noFiles(TableName table, String root) {
    return new ReadException(
        Reason.NOT_FOUND,
        "The catalog has %s at %s, but no table is there. Restore its files, or drop it."
            .formatted(table, root));
  }

  /** The answer about a name that some other kind of table, or a view, has taken over. */
  public static Lookup otherFormat(TableName table) {
    return new Lookup.Failed(
        new ReadException(
            Reason.UNSUPPORTED,
            table + " is no longer an Iceberg table. Exclude it, or create it again as one."));
  }
}
