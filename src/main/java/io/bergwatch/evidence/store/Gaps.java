package io.bergwatch.evidence.store;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.bergwatch.model.evidence.Gap;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.EnumUtils;
import org.apache.iceberg.expressions.Expressions;

/** Reads and writes the table {@code gaps}. */
public final class Gaps {
  private Gaps() {}

  /** Those that end after that time, the earliest first. */
  public static List<Gap> after(Instant time, EvidenceTable<Gap> table) {
    List<Gap> gaps = new ArrayList<>();
    table.read(
        Expressions.greaterThan("ended_at", time.toString()),
        List.of("gap_id", "evidence_table", "began_at", "ended_at", "reason"),
        row ->
            gaps.add(
                new Gap(
                    (String) row.getField("gap_id"),
                    (String) row.getField("evidence_table"),
                    requireNonNull(Layout.timeIn(row, "began_at")),
                    requireNonNull(Layout.timeIn(row, "ended_at")),
                    EnumUtils.getEnumIgnoreCase(
                        Gap.Reason.class,
                        (String) row.getField("reason"),
                        Gap.Reason.NOT_RECORDED))));
    return gaps.stream()
        .filter(gap -> gap.until().isAfter(time))
        .sorted(comparing(Gap::from))
        .toList();
  }

  /**
   * Adds those that are new. A writer does this before it moves past a gap, so after a crash it
   * finds the same one again.
   *
   * @return false if another writer came between
   */
  public static boolean add(List<Gap> found, EvidenceTable<Gap> table) {
    Position before = table.position();
    Set<String> known = after(Instant.EPOCH, table).stream().map(Gap::id).collect(toSet());
    List<Gap> added = found.stream().filter(gap -> !known.contains(gap.id())).toList();
    long commits = before.offsetsOf("").getOrDefault(0, 0L);
    return added.isEmpty()
        || table.append(added, before, before.advanced("", Map.of(0, commits + 1), null));
  }
}
