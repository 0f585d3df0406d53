package io.bergwatch.web.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.model.table.TableName;
import io.bergwatch.support.text.Text;

/** A label set, escaped and encoded once however many samples carry it. */
final class Labels {
  static final Labels NONE = new Labels("");

  private final String pairs;
  private final byte[] encoded;

  private Labels(String pairs) {
    this.pairs = pairs;
    this.encoded = (pairs.isEmpty() ? " " : "{" + pairs + "} ").getBytes(UTF_8);
  }

  static Labels of(String name, String value) {
    return new Labels(pair(name, value));
  }

  static Labels of(TableName table) {
    return new Labels(namespacePairs(table) + "," + pair("table", table.name()));
  }

  static Labels ofNamespace(TableName table) {
    return new Labels(namespacePairs(table));
  }

  Labels and(String name, String value) {
    return new Labels(pairs + "," + pair(name, value));
  }

  Labels and(String name, Enum<?> value) {
    return and(name, Text.code(value));
  }

  /** The bytes between a sample's name and its value. */
  byte[] encoded() {
    return encoded;
  }

  private static String namespacePairs(TableName table) {
    return pair("catalog", table.catalog()) + "," + pair("table_namespace", table.namespaceText());
  }

  private static String pair(String name, String value) {
    String escaped = value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return name + "=\"" + escaped + "\"";
  }
}
