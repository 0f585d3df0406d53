package io.bergwatch.cli;

import static java.util.Comparator.comparing;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.Golden;
import io.bergwatch.cli.demo.LocalTable;
import io.bergwatch.cli.options.ExitStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractCommandTest {
  private static final Schema AWKWARD =
      new Schema(
          List.of(
              required(1, "id", Types.LongType.get()),
              optional(2, "total ", Types.DecimalType.of(9, 2)),
              optional(3, "${env:HOME}: #", Types.StringType.get()),
              optional(4, "null", Types.FixedType.ofLength(4)),
              optional(5, "ship", Types.StructType.of(optional(7, "zip", Types.IntegerType.get()))),
              optional(
                  6,
                  "tags",
                  Types.MapType.ofOptional(
                      8,
                      9,
                      Types.StringType.get(),
                      Types.ListType.ofRequired(10, Types.DateType.get())))),
          Set.of(1));

  @TempDir Path folder;
  private Path lake;
  private Path configuration;
  private LocalTable orders;

  @BeforeEach
  void writeLake() throws IOException {
    lake = folder.resolve("lake");
    orders = LocalTable.create(lake.resolve("sales/orders"), AWKWARD, Instant.now());
    LocalTable.create(lake.resolve("sales/returns"));
    pin("lake.sales.*", "contracts/{table}.yaml");
  }

  @Test
  void printsOneTable() {
    Golden.assertMatches("contract.yaml", Run.of("contract", lake, "--table", "**.orders").out());
    assertThat(Run.of("contract", lake).err()).contains("there are 2. Choose one with --table");
  }

  @Test
  void checkPassesHarmlessDifferencesAndFailsBreakingOnes() {
    assertThat(run("contract", "--write").out())
        .contains("lake.sales.orders.yaml", "lake.sales.returns.yaml");
    assertThat(run("check").out()).doesNotContain("contracts");

    orders.updateSchema(
        schema ->
            schema
                .addColumn("note", Types.StringType.get())
                .updateColumn("ship.zip", Types.LongType.get()));
    assertThat(run("check").exitStatus()).isZero();
    assertThat(run("check").out()).contains("differs harmlessly");

    orders.updateSchema(schema -> schema.renameColumn("ship.zip", "postcode"));
    assertThat(run("check").exitStatus()).isEqualTo(ExitStatus.RULE_BROKEN);
    assertThat(run("check").out()).contains("contract broken", "`ship.zip` was dropped");
    assertThat(run("check", "--table", "**.returns").exitStatus()).isZero();

    run("contract", "--write");
    assertThat(run("check").exitStatus()).isZero();
  }

  @Test
  void holdsForACopyWithOtherFieldIds() throws IOException {
    Schema renumbered =
        TypeUtil.assignIncreasingFreshIds(
            new Schema(
                LocalTable.ORDERS.columns().stream()
                    .sorted(comparing(Types.NestedField::name))
                    .toList()));
    LocalTable.create(lake.resolve("copy/returns"), renumbered, Instant.now());
    pin("lake.*.returns", "one.yaml");
    run("contract", "--write", "--table", "lake.sales.*");

    assertThat(run("check", "--history").exitStatus()).isZero();
  }

  @Test
  void aColumnThatIsDroppedAndAddedAgainBreaksItUntilItIsWrittenAnew() throws IOException {
    run("contract", "--write");
    orders
        .updateSchema(
            schema ->
                schema.addColumn("ship", "city", Types.StringType.get()).deleteColumn("ship.zip"))
        .updateSchema(schema -> schema.addColumn("ship", "zip", Types.IntegerType.get()));

    assertThat(run("check", "--history").exitStatus()).isEqualTo(ExitStatus.RULE_BROKEN);
    assertThat(run("check").out())
        .contains("contract broken", "`ship.zip` was dropped and added again");

    run("contract", "--write");
    assertThat(folder.resolve("contracts/lake.sales.orders.yaml"))
        .content()
        .contains("{name: zip, type: int, recreated-as: 12}");
    assertThat(run("check", "--history").exitStatus()).isZero();

    orders
        .updateSchema(schema -> schema.deleteColumn("ship.zip"))
        .updateSchema(schema -> schema.addColumn("ship", "zip", Types.IntegerType.get()));
    assertThat(run("check", "--history").exitStatus()).isEqualTo(ExitStatus.RULE_BROKEN);
  }

  @Test
  void readsTypesAsTheyAreTyped() throws IOException {
    run("contract", "--write");
    Path file = folder.resolve("contracts/lake.sales.orders.yaml");
    Files.writeString(
        file,
        Files.readString(file)
            .replace("\"decimal(9, 2)\"", "DECIMAL(9, 2)")
            .replace("struct", "Struct"));

    assertThat(run("check").exitStatus()).isZero();
    assertThat(run("check").out()).doesNotContain("contracts");
  }

  @Test
  void doesNotPassWhenTheContractOrTheTableIsMissing() throws IOException {
    run("contract", "--write", "--table", "**.orders");

    assertThat(run("check").exitStatus()).isEqualTo(ExitStatus.UNREADABLE);
    assertThat(run("check").out())
        .contains(
            "1 unknown, 1 with no rule",
            "lake.sales.returns.yaml does not exist",
            "bergwatch contract --write");

    pin("lake.sales.gone", "one.yaml");
    assertThat(run("check").exitStatus()).isEqualTo(ExitStatus.UNREADABLE);
    assertThat(run("check").err()).contains("'lake.sales.gone' matches no table");
  }

  @Test
  void refusesToWriteTwoSchemasToOneFile() throws IOException {
    pin("lake.**", "one.yaml");

    assertThat(run("contract", "--write").err()).contains("different schemas but one contract");
    assertThat(folder.resolve("one.yaml")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "columns: [{name: a, type: bigint}] | is no Iceberg type",
        "columns: [{name: a, type: int}, {name: a, type: int}] | is given twice",
        "columns: [{name: a, type: struct}] | columns is missing",
        "colums: [] | did you mean 'columns'",
        "# nothing | the contract is empty"
      })
  void refusesAMalformedContractAtItsLine(String text, String complaint) throws IOException {
    pin("lake.**", "one.yaml");
    Files.writeString(folder.resolve("one.yaml"), text);

    Run run = run("check");

    assertThat(run.exitStatus()).isEqualTo(ExitStatus.BAD_USAGE);
    assertThat(run.err()).contains("one.yaml:1: ", complaint).hasLineCount(1);
  }

  private void pin(String match, String file) throws IOException {
    configuration =
        Files.writeString(
            folder.resolve("bergwatch.yaml"),
            "rules: [{match: '%s', contract: '%s'}]".formatted(match, file));
  }

  private Run run(String command, Object... options) {
    return Run.of(
        Stream.concat(Stream.of(command, lake, "--config", configuration), Stream.of(options))
            .toArray());
  }
}
