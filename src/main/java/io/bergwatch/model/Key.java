package io.bergwatch.model;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names one value of a signal, in the maps that hold the rules, the measurements or the states of
 * all signals. The name is stored, so it never changes.
 */
public record Key<T>(String name, Class<T> type) {
  public @Nullable T in(@Nullable Map<String, Object> values) {
    return values == null ? null : type.cast(values.get(name));
  }

  /** A copy of such a map with this key's value replaced, or removed by null. */
  public Map<String, Object> put(@Nullable Map<String, Object> values, @Nullable T value) {
    Map<String, Object> copy = new HashMap<>(values == null ? Map.of() : values);
    copy.compute(name, (same, old) -> value);
    return copy;
  }

  /** A compact, immutable copy of such a map, without its nulls. */
  public static Map<String, Object> copyOf(Map<String, ? extends @Nullable Object> values) {
    Map<String, Object> present = new HashMap<>(values);
    present.values().removeIf(Objects::isNull);
    return Map.copyOf(present);
  }

  /** Reads a value of such a map as its key's type, or as JSON if a later release added it. */
  public static final class Reader extends JsonDeserializer<Object>
      implements ContextualDeserializer {
    private List<Key<?>> keys = List.of();

    /** The reader's attribute for the class that holds the map lists the keys. */
    @Override
    @SuppressWarnings("unchecked")
    public Reader createContextual(DeserializationContext context, BeanProperty map) {
      Reader reader = new Reader();
      reader.keys =
          (List<Key<?>>)
              context.getConfig().getAttributes().getAttribute(map.getMember().getDeclaringClass());
      return reader;
    }

    @Override
    public Object deserialize(JsonParser in, DeserializationContext context) throws IOException {
      for (Key<?> key : keys) {
        if (key.name.equals(in.currentName())) {
          return context.readValue(in, key.type);
        }
      }
      return context.readTree(in);
    }
  }
}
