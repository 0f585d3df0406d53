package io.bergwatch.source.catalog.metastore;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.model.table.TableName;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.directory.DirectoryCatalog;
import io.bergwatch.source.history.Pointer;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.support.text.Digest;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Finds the Iceberg metadata of a Delta table in a catalog. */
public final class DeltaTables {
  public static boolean isUniformEnabled(Map<String, String> properties) {
    return Strings.CI.contains(properties.get("delta.universalFormat.enabledFormats"), "iceberg");
  }

  /**
   * Some converters do not register their metadata in the catalog. So if the catalog has no
   * location, the table's folder is searched before the table counts as "never converted".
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
          Pointer.to(metadataLocation).withTag(tag).withTableLocation(root).withDelta(delta),
          knownTag);
    }
    if (root == null) {
      return Lookup.OTHER_FORMAT;
    }
    String folderTag =
        knownTag != null && knownTag.endsWith(versions)
            ? knownTag.substring(0, knownTag.length() - versions.length())
            : null;
    try {
      Lookup inFolder = DirectoryCatalog.lookup(storage, root, folderTag);
      if (inFolder instanceof Lookup.Found found) {
        Pointer at = found.pointer();
        return new Lookup.Found(
            at.withTag(at.tag() + versions).withTableLocation(root).withDelta(delta));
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
}
