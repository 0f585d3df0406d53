package io.bergwatch.cli.suggest;

import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

import io.bergwatch.source.iceberg.Branch;
import io.bergwatch.source.iceberg.PartitionField;
import io.bergwatch.source.manifest.Columns;
import io.bergwatch.support.yaml.YamlText;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;

/** The {@code event-time} rule that a table's partition spec suggests. It reads no manifest. */
final class EventTimeSuggestion {
  private static final List<String> TIME_TRANSFORMS = List.of("hour", "day", "month", "year");

  /** As YAML; empty unless the table is partitioned by a time. */
  static Optional<String> of(Branch branch) {
    Columns columns = new Columns(branch.schema());
    Map<Integer, String> paths = columns.paths();
    List<PartitionField> fields =
        branch.currentSpec().stream().filter(field -> paths.containsKey(field.sourceId())).toList();
    Function<PartitionField, String> typeOf =
        field -> columns.withId(field.sourceId()).orElseThrow().type();
    Function<PartitionField, String> periodOf =
        field ->
            field.isIdentity() && typeOf.apply(field).equals("date") ? "day" : field.transform();
    PartitionField time =
        fields.stream()
            .filter(field -> TIME_TRANSFORMS.contains(periodOf.apply(field)))
            .min(comparingInt(field -> TIME_TRANSFORMS.indexOf(periodOf.apply(field))))
            .orElse(null);
    if (time == null) {
      return Optional.empty();
    }
    StringJoiner rule = new StringJoiner(", ", "{", "}");
    rule.add("column: " + YamlText.quote(requireNonNull(paths.get(time.sourceId()))))
        .add("max-age: auto");
    // A field that counts time itself, such as an hour, has a late value most of the time.
    fields.stream()
        .filter(
            field ->
                field.isIdentity()
                    && typeOf.apply(field).equals("string")
                    && !field.name().matches("(?i)(.*_)?(dt|ds|date|year|month|day|hour|hr)"))
        .findFirst()
        .ifPresent(
            field ->
                rule.add("per: " + YamlText.quote(requireNonNull(paths.get(field.sourceId())))));
    if (!periodOf.apply(time).equals("year")) {
      rule.add("complete: " + periodOf.apply(time));
    }
    return Optional.of(rule.toString());
  }

  private EventTimeSuggestion() {}
}
