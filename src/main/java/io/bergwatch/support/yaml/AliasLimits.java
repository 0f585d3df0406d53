package io.bergwatch.support.yaml;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;

/** Refuses aliases that never end or that multiply, before anything follows them. */
final class AliasLimits {
  private static final long MAX_VALUES_FROM_ALIASES = 1_000_000;
  private static final long STILL_OPEN = -1;

  private record Open(Optional<Anchor> anchor, long valuesBefore) {}

  static void check(Iterable<Event> events, Path file) {
    Map<Anchor, Long> sizes = new HashMap<>();
    Deque<Open> open = new ArrayDeque<>();
    long values = 0;
    long fromAliases = 0;
    for (Event event : events) {
      if (event instanceof CollectionStartEvent start) {
        open.push(new Open(start.getAnchor(), values++));
        start.getAnchor().ifPresent(anchor -> sizes.put(anchor, STILL_OPEN));
      } else if (event instanceof CollectionEndEvent) {
        Open ended = open.pop();
        long size = values - ended.valuesBefore();
        ended.anchor().ifPresent(anchor -> sizes.put(anchor, size));
      } else if (event instanceof ScalarEvent scalar) {
        values++;
        scalar.getAnchor().ifPresent(anchor -> sizes.put(anchor, 1L));
      } else if (event instanceof AliasEvent alias) {
        long size = sizes.getOrDefault(alias.getAlias(), 1L);
        if (size == STILL_OPEN) {
          throw error(file, event, "this alias is inside the value that it names: remove it");
        }
        values += size;
        fromAliases += size;
        if (fromAliases > MAX_VALUES_FROM_ALIASES) {
          throw error(
              file,
              event,
              "the aliases up to here stand for over a million values: use fewer, or nest them less");
        }
      }
    }
  }

  private static ConfigurationException error(Path file, Event event, String message) {
    return new ConfigurationException(
        file + ":" + YamlFile.line(event.getStartMark()) + ": " + message);
  }
}
