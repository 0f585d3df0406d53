package io.bergwatch.web.api;

import static java.util.stream.Collectors.joining;

import io.bergwatch.model.incident.Finding;
import io.bergwatch.model.table.TableName;
import io.bergwatch.support.json.SchemaName;
import io.bergwatch.support.text.Digest;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The changes to some tables that an operator can accept, whether or not an incident is open.
 *
 * @param changes the first thousand, by table
 * @param digest stands for all of them as they are now
 */
@SchemaName("UnacceptedList")
public record UnacceptedList(List<Entry> changes, int total, String digest) {
  private static final int MAX_LISTED = 1_000;

  /** {@code incident} is null while a snooze or a maintenance window holds it back. */
  @SchemaName("UnacceptedList.Entry")
  public record Entry(TableName table, Finding finding, @Nullable String incident) {}

  static UnacceptedList of(List<Entry> all) {
    String identity =
        all.stream()
            .map(
                each ->
                    each.table()
                        + " "
                        + each.finding().kind()
                        + " "
                        + (each.finding().evidence().changeIsNews()
                            ? each.finding().evidence()
                            : ""))
            .collect(joining("\n"));
    return new UnacceptedList(
        all.stream().limit(MAX_LISTED).toList(), all.size(), Digest.of(identity));
  }
}
