package io.bergwatch.evidence.store;

import static java.util.Objects.requireNonNull;

import io.bergwatch.config.EvidenceSettings;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchIcebergTableException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;

/**
 * The evidence tables in their catalog. It is opened for each use, so no token or vended key
 * outlives its term.
 */
public final class EvidenceTables {
  /** Marks a table as bergwatch's. Its value is the version of the format. */
  private static final String OWNER = "bergwatch.evidence";

  private static final Map<String, String> PROPERTIES =
      Map.of(
          OWNER,
          "1",
          TableProperties.FORMAT_VERSION,
          "2",
          TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
          "true",
          TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
          "10",
          TableProperties.MANIFEST_MIN_MERGE_COUNT,
          "20");

  private final Catalog catalog;
  private final Namespace namespace;
  private final List<FileIO> opened = new ArrayList<>();

  private EvidenceTables(Catalog catalog, Namespace namespace) {
    this.catalog = catalog;
    this.namespace = namespace;
  }

  /** The settings must have a catalog. Any failure is an {@link EvidenceException}. */
  public static <R> R use(EvidenceSettings settings, Function<EvidenceTables, R> work) {
    CatalogSettings where = requireNonNull(settings.catalog());
    try {
      EvidenceTables tables =
          new EvidenceTables(
              WritableCatalogs.open(where),
              Namespace.of(settings.namespace().toArray(String[]::new)));
      try {
        return work.apply(tables);
      } finally {
        tables.close();
      }
    } catch (EvidenceException e) {
      throw e;
    } catch (RuntimeException e) {
      throw new EvidenceException(
          "Cannot use the evidence tables in %s.%s: %s. Check that the catalog and its store are up, and allow bergwatch to write that namespace."
              .formatted(
                  where.name(),
                  String.join(".", settings.namespace()),
                  Text.clip(Secrets.redact(ExceptionUtils.getRootCauseMessage(e)), 400)));
    }
  }

  /** Writes nothing. Empty if the table has not been created yet. */
  public <T> Optional<EvidenceTable<T>> find(Layout<T> layout) {
    TableIdentifier name = TableIdentifier.of(namespace, layout.name());
    try {
      Table table = catalog.loadTable(name);
      opened.add(table.io());
      if (!table.properties().containsKey(OWNER)) {
        throw notOurs(name.toString());
      }
      return Optional.of(new EvidenceTable<>(layout, table));
    } catch (NoSuchIcebergTableException e) {
      throw notOurs(name.toString());
    } catch (NoSuchTableException | NoSuchNamespaceException e) {
      return Optional.empty();
    }
  }

  /** Creates the table, or adds the columns that it lacks. */
  public <T> EvidenceTable<T> prepare(Layout<T> layout) {
    EvidenceTable<T> table = find(layout).orElseGet(() -> create(layout));
    table.addMissingColumns();
    return table;
  }

  private <T> EvidenceTable<T> create(Layout<T> layout) {
    if (catalog instanceof SupportsNamespaces namespaces
        && !namespaces.namespaceExists(namespace)) {
      namespaces.createNamespace(namespace);
    }
    Table table =
        catalog.createTable(
            TableIdentifier.of(namespace, layout.name()),
            layout.schema(),
            layout.spec(),
            PROPERTIES);
    opened.add(table.io());
    return new EvidenceTable<>(layout, table);
  }

  static EvidenceException notOurs(String table) {
    return new EvidenceException(
        "The table "
            + table
            + " exists, and bergwatch did not create it, so it is left alone. Set evidence.namespace to another.");
  }

  private void close() {
    opened.forEach(FileIO::close);
    IOUtils.closeQuietly((Closeable) catalog);
  }
}
