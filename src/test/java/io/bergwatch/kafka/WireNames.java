package io.bergwatch.kafka;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import io.bergwatch.model.Key;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.status.TableDetails;
import io.bergwatch.model.table.TableName;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.Signals;
import io.bergwatch.support.text.Text;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Lists every path that stored JSON can have, with no class name in it. */
final class WireNames {
  private final Set<String> lines = new TreeSet<>();
  private final Set<Class<?>> enclosing = new HashSet<>();

  static String of(Map<String, Class<?>> roots) {
    WireNames names = new WireNames();
    roots.forEach(names::add);
    return String.join("\n", names.lines);
  }

  private void add(String path, Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      add(
          path + (generic.getRawType() == List.class ? "[]" : ".*"),
          arguments[arguments.length - 1]);
      return;
    }
    Class<?> plain = (Class<?>) type;
    if (plain == IncidentKind.class) {
      addChoice(path, IncidentKinds.ALL.stream().map(IncidentKind::code));
    } else if (plain == Incident.Resolution.class) {
      addChoice(path, Incident.Resolution.ALL.stream().map(Incident.Resolution::code));
    } else if (plain == Evidence.class) {
      Signals.EVIDENCE_TYPES.forEach(member -> addMember(path, member));
    } else if (plain.isEnum()) {
      addChoice(path, Stream.of(plain.getEnumConstants()).map(each -> Text.code((Enum<?>) each)));
    } else if (plain.isInterface()) {
      Stream.of(plain.getPermittedSubclasses()).forEach(member -> addMember(path, member));
    } else if (!plain.isRecord() || plain == TableName.class) {
      lines.add(path + " " + scalar(plain));
    } else if (enclosing.add(plain)) {
      Stream.of(plain.getRecordComponents()).forEach(field -> addField(path, field));
      enclosing.remove(plain);
    } else {
      lines.add(path + " recursive");
    }
  }

  private void addChoice(String path, Stream<String> codes) {
    lines.add(codes.collect(joining(",", path + " enum:[", "]")));
  }

  private void addMember(String path, Class<?> member) {
    add(
        member.isInterface()
            ? path
            : path + "(" + member.getAnnotation(JsonTypeName.class).value() + ")",
        member);
  }

  private void addField(String path, RecordComponent field) {
    JsonProperty renamed = field.getAccessor().getAnnotation(JsonProperty.class);
    String name = path + "." + (renamed == null ? field.getName() : renamed.value());
    boolean inline = field.getAccessor().isAnnotationPresent(JsonAnyGetter.class);
    if (field.getAccessor().isAnnotationPresent(JsonDeserialize.class)) {
      for (Key<?> key : Signals.KEYS.get(field.getDeclaringRecord())) {
        if (field.getDeclaringRecord() != TableDetails.class
            || TableDetails.isInStates(key) != inline) {
          add((inline ? path : name) + "." + key.name(), key.type());
        }
      }
    } else if (!inline) {
      add(name, field.getGenericType());
    }
  }

  private static String scalar(Class<?> type) {
    return switch (type.getSimpleName()) {
      case "int", "Integer", "long", "Long" -> "integer";
      case "BigDecimal" -> "number";
      case "boolean" -> "boolean";
      case "Instant" -> "time";
      case "Duration" -> "duration";
      default -> "text";
    };
  }
}
