package io.bergwatch.web.api;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import com.fasterxml.classmate.ResolvedType;
import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerationContext;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import com.github.victools.jsonschema.module.jackson.JacksonOption;
import io.bergwatch.model.incident.Evidence;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.incident.IncidentKind;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.query.TableState;
import io.bergwatch.signal.IncidentKinds;
import io.bergwatch.signal.Signals;
import io.bergwatch.support.json.Json;
import io.bergwatch.support.json.SchemaName;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Configures the JSON Schema generator for the conventions of {@link Json}. */
final class JsonSchemas {
  /** The known values of enum-like types, which also accept values from later releases. */
  private static final Map<Class<?>, List<?>> CONSTANTS =
      Map.of(
          IncidentKind.class, IncidentKinds.ALL,
          Incident.Resolution.class, Incident.Resolution.ALL,
          TableState.class, TableState.ALL);

  /** The schemas of these types and of all that they contain, by {@link SchemaName}. */
  static ObjectNode of(List<Class<?>> types, String path) {
    SchemaGeneratorConfigBuilder config =
        new SchemaGeneratorConfigBuilder(SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
            .with(
                new JacksonModule(
                    JacksonOption.IGNORE_TYPE_INFO_TRANSFORM, JacksonOption.SKIP_SUBTYPE_LOOKUP))
            .with(Option.DEFINITIONS_FOR_ALL_OBJECTS, Option.INLINE_NULLABLE_SCHEMAS)
            .without(Option.SCHEMA_VERSION_INDICATOR);
    config
        .forFields()
        .withNullableCheck(field -> !field.isFakeContainerItemScope() && isNullable(field))
        .withIgnoreCheck(
            field -> field.getAnnotationConsideringFieldAndGetter(JsonAnyGetter.class) != null)
        .withRequiredCheck(
            field ->
                !isNullable(field)
                    && field.getAnnotationConsideringFieldAndGetter(JsonInclude.class) == null);
    config
        .forTypesInGeneral()
        .withPropertySorter((unusedFirst, unusedSecond) -> 0)
        .withDefinitionNamingStrategy((key, context) -> name(key.getType().getErasedType()))
        .withCustomDefinitionProvider(JsonSchemas::define)
        .withTypeAttributeOverride(
            (schema, scope, context) -> adjust(schema, scope.getType().getErasedType()));
    SchemaBuilder builder = new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    types.forEach(builder::createSchemaReference);
    ObjectNode schemas = builder.collectDefinitions(path);
    // The generator writes "or null" as anyOf. The released document has oneOf, with null last.
    for (JsonNode either : schemas.findParents("anyOf")) {
      JsonNode choices = ((ObjectNode) either).remove("anyOf");
      ((ObjectNode) either).putArray("oneOf").add(choices.get(1)).add(choices.get(0));
    }
    return schemas;
  }

  private static @Nullable CustomDefinition define(
      ResolvedType resolved, SchemaGenerationContext context) {
    Class<?> type = resolved.getErasedType();
    ObjectNode schema = Json.MAPPER.createObjectNode();
    if (type == TableName.class || type == TablePattern.class) {
      return new CustomDefinition(schema.put("type", "string"), true);
    }
    if (type == Map.class) {
      ObjectNode values = context.createDefinitionReference(resolved.getTypeParameters().get(1));
      schema.put("type", "object").set("additionalProperties", values);
      return new CustomDefinition(schema, true);
    }
    Object constants = type.isEnum() ? type.getEnumConstants() : CONSTANTS.get(type);
    if (constants != null) {
      schema.put("type", "string").set("enum", Json.MAPPER.valueToTree(constants));
    } else if (type == Evidence.class || type == Change.class) {
      (type.isSealed() ? List.of(type.getPermittedSubclasses()) : Signals.EVIDENCE_TYPES)
          .stream()
              .sorted(comparing(JsonSchemas::name))
              .map(context.getTypeContext()::resolve)
              .map(context::createDefinitionReference)
              .forEach(schema.putArray("oneOf")::add);
    }
    return schema.isEmpty() ? null : new CustomDefinition(schema);
  }

  /** Adds the {@code type} field, and keeps the fields in the order in which they are written. */
  private static void adjust(ObjectNode schema, Class<?> type) {
    if (schema.get("allOf") instanceof ArrayNode parts
        && type.isRecord()
        && type.getRecordComponents()[0].getAccessor().isAnnotationPresent(JsonUnwrapped.class)) {
      ObjectNode ownFields = parts.addObject();
      ownFields.set("properties", schema.remove("properties"));
      ownFields.set("required", schema.remove("required"));
    }
    JsonTypeName typeName = type.getAnnotation(JsonTypeName.class);
    if (typeName != null) {
      ObjectNode properties =
          Json.MAPPER.valueToTree(Map.of("type", Map.of("const", typeName.value())));
      schema.set("properties", properties.setAll(schema.withObjectProperty("properties")));
      schema.withArrayProperty("required").insert(0, "type");
    }
  }

  private static boolean isNullable(FieldScope field) {
    return field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  private static String name(Class<?> type) {
    return requireNonNull(type.getAnnotation(SchemaName.class), type + " needs a @SchemaName")
        .value();
  }
}
