package io.bergwatch.cli.operate;

import com.fasterxml.jackson.databind.JsonNode;
import io.bergwatch.cli.options.CommandFailure;
import io.bergwatch.cli.options.ExitStatus;
import io.bergwatch.model.table.TableName;
import io.bergwatch.model.table.TablePattern;
import java.util.List;

/** What a command acts on: one incident by its id, or the tables that match a pattern. */
record Target(String text) {
  Target {
    text = text.strip();
    try {
      TablePattern.parse(text);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(ExitStatus.BAD_USAGE, "The pattern " + e.getMessage());
    }
  }

  boolean isIncident() {
    return text.matches("[0-9a-f]{20}");
  }

  /** A pattern covers a whole catalog's incident if it matches all of the catalog's tables. */
  boolean covers(JsonNode incident) {
    if (isIncident()) {
      return incident.path("id").asText().equals(text);
    }
    TablePattern pattern = TablePattern.parse(text);
    return incident.hasNonNull("table")
        ? pattern.matches(TableName.parse(incident.path("table").asText()))
        : pattern.matchesAllBelow(List.of(incident.path("catalog").asText()));
  }

  static String subjectOf(JsonNode incident) {
    return incident.path("table").asText("catalog " + incident.path("catalog").asText());
  }
}
