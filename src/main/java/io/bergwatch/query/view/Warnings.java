package io.bergwatch.query.view;

import io.bergwatch.model.status.TableStatus;
import io.bergwatch.model.table.Warning;
import io.bergwatch.signal.freshness.Freshness;
import java.util.List;
import java.util.stream.Stream;

/** The warnings that the readers and the signals have about a table. */
public final class Warnings {
  private Warnings() {}

  public static List<Warning> of(TableStatus table) {
    return Stream.concat(
            Stream.ofNullable(table.facts()).flatMap(facts -> facts.warnings().stream()),
            Stream.ofNullable(table.measurement(Freshness.KEY))
                .flatMap(each -> each.skew().stream()))
        .toList();
  }
}
