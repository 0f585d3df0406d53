package io.bergwatch.cli.suggest;

import io.bergwatch.cli.scan.TableResult;
import io.bergwatch.model.status.Failure;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import io.bergwatch.signal.freshness.FreshnessSignal;
import io.bergwatch.signal.freshness.rhythm.Rhythm;
import io.bergwatch.support.text.Durations;
import io.bergwatch.support.text.TextTable;
import io.bergwatch.support.yaml.YamlText;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The freshness rule that a table's past suggests.
 *
 * @param freshness as YAML; null when nothing can be suggested
 * @param reason what was learned, or why nothing was
 */
public record Suggestion(
    TableName table, @Nullable String freshness, String reason, boolean readable) {
  private record Group(@Nullable String freshness, String reason) {}

  public static Suggestion of(TableResult result) {
    Failure failure = result.status().failure();
    if (failure != null) {
      return new Suggestion(
          result.table(), null, "unreadable: " + failure.problem().message(), false);
    }
    Rhythm rhythm = FreshnessSignal.rhythmOf(result.details());
    if (rhythm instanceof Rhythm.Unknown) {
      return new Suggestion(result.table(), null, rhythm.describe(), true);
    }
    String limit = rhythm.fixedLimit().map(Durations::print).orElse("auto");
    return new Suggestion(result.table(), "{max-age: " + limit + "}", rhythm.describe(), true);
  }

  /** Prints the {@code rules} of a configuration file, one for all tables that are alike. */
  public static void print(List<Suggestion> suggestions, PrintWriter out) {
    Map<Group, List<TableName>> groups = new LinkedHashMap<>();
    for (Suggestion each : suggestions) {
      groups
          .computeIfAbsent(new Group(each.freshness, each.reason), any -> new ArrayList<>())
          .add(each.table);
    }
    out.println("rules:");
    groups.forEach(
        (group, tables) -> {
          if (group.freshness() != null) {
            out.println(comment(group.reason()));
            out.println("  - match:");
            tables.forEach(
                table ->
                    out.println("      - " + YamlText.quote(TablePattern.of(table).toString())));
            out.println("    freshness: " + group.freshness());
          }
        });
    suggestions.stream()
        .filter(each -> each.freshness == null)
        .forEach(each -> out.println(comment("no rule for " + each.table + ": " + each.reason)));
  }

  private static String comment(String text) {
    return "  # " + TextTable.printable(text);
  }
}
