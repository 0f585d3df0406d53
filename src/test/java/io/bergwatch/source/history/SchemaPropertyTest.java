package io.bergwatch.source.history;

import static java.util.Objects.requireNonNullElse;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.HistoryEntry;
import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.SchemaVersion;
import io.bergwatch.model.table.TableFacts;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.signal.schema.DriftRule;
import io.bergwatch.signal.schema.Schemas;
import io.bergwatch.support.text.Text;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/**
 * Any sequence of {@code UpdateSchema} calls is reported as exactly those changes, in one late
 * poll. Nessie keeps no earlier files, so it is polled after each call.
 */
class SchemaPropertyTest {
  private static final Schema START =
      new Schema(
          required(1, "id", Types.IntegerType.get()),
          optional(2, "price", Types.DecimalType.of(9, 2)),
          optional(
              3,
              "ship",
              Types.StructType.of(
                  required(4, "zip", Types.IntegerType.get()),
                  optional(5, "weight", Types.FloatType.get()))),
          optional(
              6,
              "items",
              Types.ListType.ofOptional(
                  7,
                  Types.StructType.of(
                      required(8, "sku", Types.StringType.get()),
                      optional(9, "count", Types.IntegerType.get())))),
          optional(
              10,
              "tags",
              Types.MapType.ofOptional(
                  11,
                  12,
                  Types.StringType.get(),
                  Types.StructType.of(
                      optional(13, "score", Types.FloatType.get()),
                      required(14, "by", Types.StringType.get())))));

  enum Call {
    ADD,
    ADD_STRUCT,
    DROP,
    RENAME,
    RECREATE,
    WIDEN,
    FLIP_REQUIRED,
    MOVE_FIRST,
    DESCRIBE,
    APPEND
  }

  record Step(Call call, int field) {}

  @Provide
  Arbitrary<List<Step>> steps() {
    return Combinators.combine(Arbitraries.of(Call.class), Arbitraries.integers().between(0, 40))
        .as(Step::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(12);
  }

  @Property(seed = "20260302", tries = 100)
  void reportsExactlyTheCallsThatWereMade(
      @ForAll("steps") List<Step> steps, @ForAll CatalogShape shape) throws IOException {
    try (TemporaryTable temporary = TemporaryTable.create()) {
      LocalTable table = LocalTable.create(temporary.folder(), START, Instant.now());
      TableFacts cursor = temporary.read(shape, table, null).orElseThrow().facts();
      Schemas schemas = Schemas.accepting(TableSchema.of(table.iceberg().schema()));

      List<String> made = new ArrayList<>();
      List<HistoryEntry> history = new ArrayList<>();
      for (int i = 0; i < steps.size(); i++) {
        apply(steps.get(i), "new" + i, table).ifPresent(made::add);
        if (shape == CatalogShape.NESSIE || i == steps.size() - 1) {
          Optional<Observation> read = temporary.read(shape, table, cursor);
          read.map(Observation::history).ifPresent(history::addAll);
          cursor = read.map(Observation::facts).orElse(cursor);
        }
      }

      List<String> reported = new ArrayList<>();
      for (HistoryEntry entry : history) {
        if (entry instanceof SchemaVersion version) {
          for (SchemaChange change : schemas.stepTo(version.schema(), DriftRule.DEFAULT)) {
            reported.add(Text.code(change.kind()) + " " + change.fieldId() + " " + change.path());
          }
          schemas = schemas.advance(version.schema(), DriftRule.DEFAULT);
        }
      }
      assertThat(reported).isEqualTo(made);
      assertThat(history).noneMatch(Change.Gap.class::isInstance);
    }
  }

  /**
   * Makes the call, where it applies to the chosen field, and says what it should be reported as.
   */
  private static Optional<String> apply(Step step, String fresh, LocalTable table) {
    Schema schema = table.iceberg().schema();
    Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
    List<Integer> ids =
        schema.idToName().keySet().stream()
            .filter(
                id -> !parents.containsKey(id) || schema.findType(parents.get(id)).isStructType())
            .sorted()
            .toList();
    Types.NestedField field = schema.findField(ids.get(step.field() % ids.size()));
    Integer parentId = parents.get(field.fieldId());
    String parent = parentId == null ? null : schema.findColumnName(parentId);
    List<Types.NestedField> siblings =
        parentId == null ? schema.columns() : schema.findType(parentId).asStructType().fields();
    String path = schema.findColumnName(field.fieldId());
    String freshPath = parent == null ? fresh : parent + "." + fresh;
    Type wider = wider(field.type());
    Type struct =
        Types.StructType.of(
            optional(1, "a", Types.IntegerType.get()), optional(2, "b", Types.FloatType.get()));
    BiFunction<String, String, Optional<String>> at =
        (kind, now) ->
            Optional.of(kind + " " + table.iceberg().schema().findField(now).fieldId() + " " + now);
    switch (step.call()) {
      case ADD, ADD_STRUCT -> {
        table.updateSchema(
            update ->
                update.addColumn(
                    parent, fresh, step.call() == Call.ADD ? Types.IntegerType.get() : struct));
        return at.apply("added", freshPath);
      }
      case DROP -> {
        if (siblings.size() > 1) {
          table.updateSchema(update -> update.deleteColumn(path));
          return Optional.of("dropped " + field.fieldId() + " " + path);
        }
      }
      case RENAME -> {
        table.updateSchema(update -> update.renameColumn(path, fresh));
        return at.apply("renamed", freshPath);
      }
      case RECREATE -> {
        table.updateSchema(
            update -> update.deleteColumn(path).addColumn(parent, field.name(), field.type()));
        return at.apply("recreated", path);
      }
      case WIDEN -> {
        if (wider != null) {
          table.updateSchema(update -> update.updateColumn(path, wider.asPrimitiveType()));
          return at.apply("type_widened", path);
        }
      }
      case FLIP_REQUIRED -> {
        table.updateSchema(
            field.isRequired()
                ? update -> update.makeColumnOptional(path)
                : update -> update.allowIncompatibleChanges().requireColumn(path));
        return at.apply(field.isRequired() ? "made_optional" : "made_required", path);
      }
      case MOVE_FIRST -> {
        if (siblings.indexOf(field) > 0) {
          table.updateSchema(update -> update.moveFirst(path));
          return Optional.of("reordered " + parentId + " " + requireNonNullElse(parent, ""));
        }
      }
      case DESCRIBE -> {
        table.updateSchema(update -> update.updateColumnDoc(path, fresh));
        return at.apply("doc_changed", path);
      }
      case APPEND -> table.append(1);
    }
    return Optional.empty();
  }

  private static Type wider(Type type) {
    return switch (type.typeId()) {
      case INTEGER -> Types.LongType.get();
      case FLOAT -> Types.DoubleType.get();
      case DECIMAL -> Types.DecimalType.of(((Types.DecimalType) type).precision() + 1, 2);
      default -> null;
    };
  }
}
