package io.bergwatch.support.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import io.bergwatch.support.BoundedInterner;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Makes a mapper's results share their equal values of some types, and their empty collections. */
public final class InterningModule extends SimpleModule {
  /** The types must be immutable. */
  public InterningModule(Set<Class<?>> types) {
    BoundedInterner interner = new BoundedInterner();
    setDeserializerModifier(
        new BeanDeserializerModifier() {
          @Override
          public JsonDeserializer<?> modifyDeserializer(
              DeserializationConfig config, BeanDescription type, JsonDeserializer<?> plain) {
            return types.contains(type.getBeanClass())
                ? new Replacing(plain, interner::intern)
                : plain;
          }

          @Override
          public JsonDeserializer<?> modifyCollectionDeserializer(
              DeserializationConfig config,
              CollectionType type,
              BeanDescription bean,
              JsonDeserializer<?> plain) {
            return sharingEmpty(plain, List.of());
          }

          @Override
          public JsonDeserializer<?> modifyMapDeserializer(
              DeserializationConfig config,
              MapType type,
              BeanDescription bean,
              JsonDeserializer<?> plain) {
            return sharingEmpty(plain, Map.of());
          }
        });
  }

  private static JsonDeserializer<?> sharingEmpty(JsonDeserializer<?> plain, Object empty) {
    return new Replacing(plain, value -> value.equals(empty) ? empty : value);
  }

  private static final class Replacing extends DelegatingDeserializer {
    private final UnaryOperator<Object> replace;

    Replacing(JsonDeserializer<?> plain, UnaryOperator<Object> replace) {
      super(plain);
      this.replace = replace;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> plain) {
      return new Replacing(plain, replace);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      Object value = super.deserialize(parser, context);
      return value == null ? null : replace.apply(value);
    }
  }
}
