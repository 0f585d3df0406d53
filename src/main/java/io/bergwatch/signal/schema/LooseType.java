package io.bergwatch.signal.schema;

import io.bergwatch.support.text.Text;
import java.util.stream.Stream;

/** A type in a contract that several of Iceberg's meet. */
public enum LooseType {
  ANY_INTEGER("int|long|decimal\\(\\d+, 0\\)"),
  ANY_NUMBER("int|long|float|double|decimal.*"),
  ANY_TEXT("string|uuid"),
  ANY_TIMESTAMP("timestamp.*"),
  ANY_DATE_OR_TIMESTAMP("date|timestamp.*"),
  ANY_OBJECT("struct|map|variant"),
  ANY_TYPE(".*");

  private final String types;

  LooseType(String types) {
    this.types = types;
  }

  /** As a column's type: {@code any integer}. */
  public String text() {
    return Text.code(this).replace('_', ' ');
  }

  static boolean allows(String pinned, String type) {
    return pinned.startsWith("any ")
        && Stream.of(values())
            .anyMatch(loose -> loose.text().equals(pinned) && type.matches(loose.types));
  }
}
