package io.bergwatch.support.json;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import java.lang.reflect.RecordComponent;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads from the types themselves what Jackson would want annotations for. A member of a sealed
 * interface has its {@code @JsonTypeName} as {@code type}, and a component that is not {@link
 * Nullable} must be there.
 */
final class RecordConventions extends JacksonAnnotationIntrospector {
  private static final JsonTypeInfo.Value BY_NAME =
      JsonTypeInfo.Value.construct(
          JsonTypeInfo.Id.NAME, JsonTypeInfo.As.PROPERTY, "type", null, false, true);

  @Override
  public JsonTypeInfo.@Nullable Value findPolymorphicTypeInfo(
      MapperConfig<?> config, Annotated type) {
    return type instanceof AnnotatedClass && isInSealedFamily(type.getRawType())
        ? BY_NAME
        : super.findPolymorphicTypeInfo(config, type);
  }

  @Override
  public @Nullable List<NamedType> findSubtypes(Annotated type) {
    if (!(type instanceof AnnotatedClass) || !isSealedInterface(type.getRawType())) {
      return null;
    }
    return Stream.of(type.getRawType().getPermittedSubclasses()).map(NamedType::new).toList();
  }

  @Override
  public JsonSetter.Value findSetterInfo(Annotated member) {
    if (member instanceof AnnotatedParameter parameter
        && parameter.getDeclaringClass().isRecord()) {
      RecordComponent component =
          parameter.getDeclaringClass().getRecordComponents()[parameter.getIndex()];
      if (!component.getType().isPrimitive()
          && !member.hasAnnotation(JsonAnySetter.class)
          && !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        return JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL);
      }
    }
    return super.findSetterInfo(member);
  }

  private static boolean isInSealedFamily(Class<?> type) {
    return isSealedInterface(type)
        || Stream.of(type.getInterfaces()).anyMatch(RecordConventions::isSealedInterface);
  }

  /** Only our own count: {@code String} implements a sealed interface of the JDK. */
  private static boolean isSealedInterface(Class<?> type) {
    return type.isSealed() && type.isInterface() && !type.getModule().isNamed();
  }
}
