package io.bergwatch.evidence.store;

import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.storage.Locations;
import io.bergwatch.source.storage.Storage;
import io.bergwatch.source.storage.Stores;
import io.bergwatch.source.storage.WritableFiles;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Tables in folders, laid out as Iceberg's Hadoop catalog has them, so that any engine reads them.
 * A commit creates the next {@code vN.metadata.json}, and fails if that exists.
 */
final class FolderCatalog extends BaseMetastoreCatalog {
  private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})\\.metadata\\.json");

  private final String warehouse;
  private final Storage listings;
  private final WritableFiles files = new WritableFiles();

  FolderCatalog(CatalogSettings settings) {
    warehouse = Locations.normalize(settings.required("warehouse", "s3://bucket/path"));
    listings = new Stores(settings.properties(), settings.timeout());
    files.initialize(settings.properties());
  }

  @Override
  protected String defaultWarehouseLocation(TableIdentifier table) {
    return Locations.child(
        warehouse, String.join("/", table.namespace().levels()) + "/" + table.name());
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    return new Operations(defaultWarehouseLocation(table));
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    throw new UnsupportedOperationException("The evidence store lists no tables");
  }

  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    throw new UnsupportedOperationException("The evidence store drops no table");
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    throw new UnsupportedOperationException("The evidence store renames no table");
  }

  @Override
  public void close() {
    files.close();
    listings.close();
  }

  private final class Operations implements TableOperations {
    private final String root;
    private long version = -1;
    private @Nullable TableMetadata current;

    Operations(String root) {
      this.root = root;
    }

    @Override
    public @Nullable TableMetadata current() {
      return version < 0 ? refresh() : current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
      long newest = newestVersion();
      if (newest != version) {
        current = newest == 0 ? null : TableMetadataParser.read(files, fileOf(newest));
        version = newest;
      }
      return current;
    }

    private long newestVersion() {
      // Manifests, which are many, have names that sort before the letter v.
      List<String> names =
          listings.listAfter(Locations.child(root, "metadata"), "v").stream()
              .map(Storage.Entry::name)
              .toList();
      long newest =
          names.stream()
              .map(VERSION::matcher)
              .filter(Matcher::matches)
              .mapToLong(name -> Long.parseLong(name.group(1)))
              .max()
              .orElse(0);
      if (newest == 0 && hasOtherMetadata()) {
        throw EvidenceTables.notOurs(root);
      }
      return newest;
    }

    private boolean hasOtherMetadata() {
      return !listings.list(Locations.child(root, "_delta_log")).isEmpty()
          || listings.list(Locations.child(root, "metadata")).stream()
              .map(Storage.Entry::name)
              .anyMatch(
                  name -> name.contains(".metadata.json") && !VERSION.matcher(name).matches());
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Iceberg's contract: base is the same object as current
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
      long next = version + 1;
      if (base != current || !create(next, metadata)) {
        throw new CommitFailedException("Another writer has changed the table at %s", root);
      }
      try {
        // A writer that stood still for long can create a version that was cleaned up meanwhile.
        if (refresh() != null && version == next) {
          files.write(metadataFileLocation("version-hint.text"), Long.toString(next));
          CatalogUtil.deleteRemovedMetadataFiles(io(), base, current);
        }
      } catch (IOException | RuntimeException e) {
        throw new CommitStateUnknownException(e);
      }
    }

    /** After any failure but a conflict, Iceberg must keep the files that the commit may name. */
    private boolean create(long next, TableMetadata metadata) {
      try {
        return files.create(fileOf(next), TableMetadataParser.toJson(metadata));
      } catch (RuntimeException e) {
        throw new CommitStateUnknownException(e);
      }
    }

    private String fileOf(long number) {
      return metadataFileLocation("v" + number + ".metadata.json");
    }

    @Override
    public String metadataFileLocation(String name) {
      return Locations.child(root, "metadata/" + name);
    }

    @Override
    public FileIO io() {
      return new RelocatedFiles(files, root);
    }

    @Override
    public LocationProvider locationProvider() {
      return LocationProviders.locationsFor(root, Map.of());
    }
  }
}
