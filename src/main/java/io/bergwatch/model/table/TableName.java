package io.bergwatch.model.table;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import io.bergwatch.support.BoundedInterner;
import java.util.ArrayList;
import java.util.List;

/**
 * {@code catalog.namespace.table}, with any number of namespace parts. As text, a part that is
 * empty or holds a dot or a back-quote is back-quoted, so two tables never share a name.
 */
public record TableName(String catalog, List<String> namespace, String name) {
  private static final BoundedInterner SHARED = new BoundedInterner();

  public TableName {
    catalog = SHARED.intern(catalog);
    namespace = SHARED.intern(List.copyOf(namespace));
  }

  /** Reads what {@link #toString} writes. */
  @JsonCreator
  public static TableName parse(String text) {
    List<String> parts = NameParts.split(text).stream().map(NameParts.Part::text).toList();
    if (parts.size() < 2) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a table name: write it as catalog.namespace.table");
    }
    int last = parts.size() - 1;
    return new TableName(parts.get(0), parts.subList(1, last), parts.get(last));
  }

  /** The catalog, each namespace part, and the table. */
  public List<String> parts() {
    List<String> parts = new ArrayList<>(namespace.size() + 2);
    parts.add(catalog);
    parts.addAll(namespace);
    parts.add(name);
    return parts;
  }

  /** The namespace parts joined as in a full name; empty when there are none. */
  public String namespaceText() {
    return NameParts.join(namespace);
  }

  @JsonValue
  @Override
  public String toString() {
    return NameParts.join(parts());
  }
}
