package io.bergwatch.query.upkeep;

import static java.util.stream.Collectors.joining;

import io.bergwatch.model.table.TableName;
import java.util.List;
import java.util.regex.Pattern;

/** Maintenance statements for one table, with its name quoted so that they are safe to paste. */
record Statements(TableName table) {
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

  /** A call of one of Iceberg's procedures; {@code arguments} follow the table's name. */
  String sparkCall(String procedure, String arguments) {
    String name = sparkName(table.parts().subList(1, table.parts().size()));
    return "CALL %s.system.%s(table => '%s'%s)"
        .formatted(
            sparkName(List.of(table.catalog())),
            procedure,
            name.replace("\\", "\\\\").replace("'", "\\'"),
            arguments.isEmpty() ? "" : ", " + arguments);
  }

  /** Without PURGE the files stay, except where the folder itself is the catalog's entry. */
  String sparkUnregister() {
    return "DROP TABLE %s -- never in a Hadoop catalog, which deletes the folder"
        .formatted(sparkName(table.parts()));
  }

  /** Trino takes a nested namespace as one schema name. */
  String trinoExecute(String command) {
    return "ALTER TABLE %s.%s.%s EXECUTE %s"
        .formatted(
            trinoName(table.catalog()), trinoName(schema()), trinoName(table.name()), command);
  }

  /** Trino's DROP TABLE would delete the files. */
  String trinoUnregister() {
    return "CALL %s.system.unregister_table(schema_name => '%s', table_name => '%s')"
        .formatted(
            trinoName(table.catalog()),
            schema().replace("'", "''"),
            table.name().replace("'", "''"));
  }

  private String schema() {
    return table.namespace().isEmpty() ? "default" : String.join(".", table.namespace());
  }

  private static String trinoName(String name) {
    return quote(name, "\"");
  }

  private static String sparkName(List<String> parts) {
    return parts.stream().map(part -> quote(part, "`")).collect(joining("."));
  }

  private static String quote(String name, String mark) {
    return PLAIN.matcher(name).matches() ? name : mark + name.replace(mark, mark + mark) + mark;
  }
}
