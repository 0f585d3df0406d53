import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.paimon.catalog.Catalog;
import org.apache.paimon.catalog.CatalogContext;
import org.apache.paimon.catalog.CatalogFactory;
import org.apache.paimon.catalog.Identifier;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.SchemaChange;
import org.apache.paimon.table.sink.BatchTableWrite;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.TableCommitImpl;
import org.apache.paimon.types.DataTypes;

/**
 * Writes Paimon tables with Iceberg metadata into the warehouse that its argument names. It takes
 * one step for each line of its input, such as {@code load orders 3}, and then prints that line.
 */
public final class Writer {
  private static int nextId;

  public static void main(String[] arguments) throws Exception {
    Catalog catalog = CatalogFactory.createCatalog(CatalogContext.create(new Path(arguments[0])));
    catalog.createDatabase("db", true);
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      String[] words = line.split(" ");
      Identifier table = Identifier.create("db", words[1]);
      switch (words[0]) {
        case "create" -> catalog.createTable(table, schema().build(), false);
        case "create-keyed" ->
            catalog.createTable(table, schema().primaryKey("id").build(), false);
        case "load" -> commit(catalog, table, Integer.parseInt(words[2]), false);
        case "compact" -> commit(catalog, table, 0, true);
        case "rename" ->
            catalog.alterTable(table, List.of(SchemaChange.renameColumn("amount", "total")), false);
        default -> throw new IllegalArgumentException(line);
      }
      System.out.println("done " + line);
    }
  }

  private static Schema.Builder schema() {
    return Schema.newBuilder()
        .column("id", DataTypes.INT())
        .column("amount", DataTypes.INT())
        .option("bucket", "1")
        .option("bucket-key", "id")
        .option("compaction.min.file-num", "100")
        .option("file.format", "avro")
        .option("metadata.iceberg.storage", "table-location");
  }

  private static void commit(Catalog catalog, Identifier table, int rows, boolean compact)
      throws Exception {
    BatchWriteBuilder builder = catalog.getTable(table).newBatchWriteBuilder();
    try (BatchTableWrite write = builder.newWrite();
        TableCommitImpl commit = (TableCommitImpl) builder.newCommit()) {
      for (int row = 0; row < rows; row++) {
        write.write(GenericRow.of(nextId++, 1));
      }
      if (compact) {
        write.compact(BinaryRow.EMPTY_ROW, 0, true);
      }
      commit.ignoreEmptyCommit(compact).commit(write.prepareCommit());
    }
  }
}
