package io.bergwatch.signal.schema;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.bergwatch.model.table.SchemaChange;
import io.bergwatch.model.table.SchemaChange.Kind;
import io.bergwatch.model.table.TableSchema;
import io.bergwatch.support.text.Text;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class SchemasTest {
  private static final Type LONG = Types.LongType.get();
  private static final Types.NestedField ID = required(1, "id", LONG);
  private static final Types.NestedField COUPON = optional(5, "coupon", LONG);

  private static TableSchema schema(Types.NestedField... fields) {
    return TableSchema.of(new Schema(fields));
  }

  private static List<SchemaChange> diff(TableSchema before, TableSchema after) {
    return SchemaDiff.between(before, after, DriftRule.DEFAULT);
  }

  private static List<String> broken(TableSchema first, TableSchema... later) {
    Schemas schemas = Schemas.accepting(first);
    for (TableSchema next : later) {
      schemas = schemas.advance(next, DriftRule.DEFAULT);
    }
    return schemas.breakingChanges(DriftRule.DEFAULT).stream()
        .map(change -> Text.code(change.kind()) + " " + change.path())
        .toList();
  }

  @Test
  void everyPairOfTypesWidensAsIcebergOrFormatVersionThreeAllows() {
    List<Type> types =
        Stream.of(
                "boolean",
                "int",
                "long",
                "float",
                "double",
                "date",
                "time",
                "timestamp",
                "timestamptz",
                "timestamp_ns",
                "timestamptz_ns",
                "string",
                "uuid",
                "binary",
                "fixed[4]",
                "fixed[8]",
                "decimal(9,2)",
                "decimal(12,2)",
                "decimal(12,3)",
                "unknown")
            .<Type>map(Types::fromPrimitiveString)
            .toList();
    for (Type from : types) {
      for (Type to : types) {
        boolean widens =
            TypeUtil.isPromotionAllowed(from, to.asPrimitiveType())
                || from.toString().equals("unknown")
                || Set.of("date timestamp", "date timestamp_ns").contains(from + " " + to);
        assertThat(diff(schema(optional(1, "c", from)), schema(optional(1, "c", to))))
            .as("%s to %s", from, to)
            .extracting(SchemaChange::kind, SchemaChange::breaking)
            .isEqualTo(
                from.equals(to)
                    ? List.of()
                    : List.of(tuple(widens ? Kind.TYPE_WIDENED : Kind.TYPE_CHANGED, !widens)));
      }
    }
  }

  @Test
  void aPrecisionThatOnlyADeltaLogCouldHoldIsNoPromotion() {
    assertThat(Promotions.widens("decimal(9, 2)", "decimal(99999999999, 2)")).isFalse();
  }

  @Test
  void anAddedColumnBreaksOnlyIfItIsRequiredWithNoDefault() {
    Types.NestedField withDefault =
        Types.NestedField.required("c")
            .withId(2)
            .ofType(LONG)
            .withInitialDefault(Literal.of(1L))
            .build();
    assertThat(broken(schema(ID), schema(ID, withDefault))).isEmpty();
    assertThat(broken(schema(ID), schema(ID, required(2, "c", LONG)))).containsExactly("added c");
  }

  @Test
  void aStructThatBecomesANumberIsOneChange() {
    assertThat(
            broken(
                schema(optional(2, "c", Types.StructType.of(COUPON))),
                schema(optional(2, "c", LONG))))
        .containsExactly("type_changed c");
  }

  @Test
  void theBaselineOutlastsStepsAndEndsWhenTheChangeIsUndone() {
    assertThat(broken(schema(ID, COUPON), schema(ID), schema(ID, optional(7, "coupon", LONG))))
        .containsExactly("recreated coupon");
    assertThat(
            broken(schema(ID, COUPON), schema(ID, optional(5, "code", LONG)), schema(ID, COUPON)))
        .isEmpty();
  }

  @Test
  void harmlessChangesMoveTheBaselineEvenDuringAnIncident() {
    assertThat(
            broken(
                schema(ID, COUPON), schema(ID), schema(ID, optional(6, "note", LONG)), schema(ID)))
        .containsExactlyInAnyOrder("dropped coupon", "dropped note");
  }

  @Test
  void aRuleCanIgnorePathsAndReclassifyKinds() {
    TableSchema before =
        schema(ID, optional(2, "tmp_x", Types.StructType.of(optional(3, "a", LONG), COUPON)));
    TableSchema after =
        schema(
            optional(1, "id", LONG),
            optional(2, "tmp_x", Types.StructType.of(COUPON)),
            optional(6, "new", LONG));
    DriftRule rule =
        new DriftRule(true, List.of(Kind.ADDED), List.of(Kind.MADE_OPTIONAL), List.of("tmp_*"));
    assertThat(SchemaDiff.between(before, after, rule))
        .hasSize(3)
        .filteredOn(SchemaChange::breaking)
        .extracting(SchemaChange::path)
        .containsExactly("new");
  }

  @Test
  void aRecreatedTableWithTheSameNamesHasNotDrifted() {
    Schemas retired =
        Schemas.accepting(schema(ID, optional(2, "ship", Types.StructType.of(COUPON)))).retired();
    TableSchema renumbered =
        schema(
            required(2, "id", LONG),
            optional(5, "ship", Types.StructType.of(optional(1, "coupon", LONG))));
    assertThat(retired.stepTo(renumbered, DriftRule.DEFAULT)).isEmpty();
  }

  @Test
  void longDescriptionsThatDifferAtTheEndDiffer() {
    String text = "x".repeat(500);
    assertThat(
            diff(
                schema(optional(1, "c", LONG, text + "a")),
                schema(optional(1, "c", LONG, text + "b"))))
        .extracting(SchemaChange::kind)
        .containsExactly(Kind.DOC_CHANGED);
  }
}
