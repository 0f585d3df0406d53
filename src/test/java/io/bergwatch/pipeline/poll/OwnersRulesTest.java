package io.bergwatch.pipeline.poll;

import static org.assertj.core.api.Assertions.assertThat;

import io.bergwatch.model.event.Event;
import io.bergwatch.model.incident.Action;
import io.bergwatch.model.incident.Incident;
import io.bergwatch.model.status.FeedEntry;
import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Change;
import io.bergwatch.model.table.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** The service with table properties, contracts and required tables. */
class OwnersRulesTest extends PollersFixture {
  @Test
  void aPropertyCountsFromTheFirstReadAndIsFollowed() throws IOException {
    configure("100ms", "table-properties: on\nrules: [{match: '**', freshness: {max-age: 1ms}}]");
    TableName orders = catalog.create("orders");
    catalog.change(
        orders,
        table ->
            table.setProperties(
                Map.of("bergwatch.freshness.max-age", "1d", "bergwatch.team", "sales")));

    pollsPass(orders, 4);
    until(() -> assertThat(pipeline.status(orders).team()).isEqualTo("sales"));
    assertThat(steps()).isEmpty();
    assertThat(eventsOf(orders)).isEqualTo(1);

    restart();
    pollsPass(orders, 3);
    assertThat(eventsOf(orders)).isEqualTo(1);

    catalog.change(
        orders, table -> table.setProperties(Map.of("bergwatch.freshness.max-age", "soon")));
    until(() -> assertThat(steps()).containsExactly("opened stale " + orders));
  }

  @Test
  void aBrokenContractCannotBeAcceptedAndEndsWhenTheFileIsChanged() throws IOException {
    Path contract =
        Files.writeString(
            folder.resolve("orders.yaml"),
            "columns: [{name: id, type: long, required: true}, {name: customer, type: string}]");
    configure("100ms", "rules: [{match: '**', contract: orders.yaml}]");
    TableName orders = catalog.create("orders");
    pollsPass(orders, 2);

    catalog.change(orders, table -> table.updateSchema(schema -> schema.deleteColumn("amount")));
    pollsPass(orders, 3);
    assertThat(steps()).isEmpty();

    catalog.change(
        orders,
        table ->
            table
                .updateSchema(schema -> schema.deleteColumn("customer"))
                .updateSchema(schema -> schema.addColumn("customer", Types.StringType.get())));
    until(
        () ->
            assertThat(model.openIncidents())
                .singleElement()
                .extracting(Incident::summary)
                .asString()
                .startsWith(
                    "it breaks the contract orders.yaml: `customer` was dropped and added again"));
    pipeline.send(
        new Event.Command(
            orders.toString(),
            model.openIncidents().get(0).id(),
            null,
            Action.of(Action.Kind.ACCEPT, clock.instant(), "")));
    assertThat(model.openIncidents()).hasSize(1);

    Files.writeString(contract, "columns: [{name: id, type: long, required: true}]");
    configure("100ms", "rules: [{match: '**', contract: orders.yaml}]");
    until(() -> assertThat(model.openIncidents()).isEmpty());

    configure("100ms", "");
    pollsPass(orders, 3);
    assertThat(steps()).filteredOn(step -> step.startsWith("opened")).hasSize(1);
  }

  @Test
  void aRequiredTableIsAnIncidentUntilItAppearsOrItsRuleGoes() throws IOException {
    TableName other = catalog.create("other");
    TableName orders = new TableName(other.catalog(), other.namespace(), "orders");
    TableName typo = new TableName(other.catalog(), other.namespace(), "typo");
    configure(
        "100ms",
        "rules: [{match: [%s, %s], required: on, dropped: {after: 300ms}}]"
            .formatted(orders, typo));

    until(
        () ->
            assertThat(steps())
                .containsExactlyInAnyOrder("opened dropped " + orders, "opened dropped " + typo));
    long events = eventsOf(orders);
    pollsPass(other, 4);
    assertThat(eventsOf(orders)).isEqualTo(events);

    catalog.create("orders");
    configure("100ms", "rules: [{match: %s, required: on}]".formatted(orders));

    until(() -> assertThat(model.openIncidents()).isEmpty());
    until(() -> assertThat(model.tables()).map(TableStatus::table).containsExactly(orders, other));
    assertThat(pipeline.changes()).map(FeedEntry::change).noneMatch(Change.Drop.class::isInstance);
  }
}
