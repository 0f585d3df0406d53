package io.bergwatch.support.yaml;

import io.bergwatch.support.text.Spelling;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** Between braces a comma ends a value, and YAML takes the rest of it for a key with no colon. */
final class FlowCommas {
  /** Joins the halves of {@code decimal(38, 0)}, and refuses any other value that was cut. */
  static List<NodeTuple> repair(MappingNode mapping, Path file) {
    if (mapping.getFlowStyle() != FlowStyle.FLOW) {
      return mapping.getValue();
    }
    List<NodeTuple> entries = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      NodeTuple last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
      if (last != null
          && lacksColon(entry)
          && last.getKeyNode() instanceof ScalarNode key
          && last.getValueNode() instanceof ScalarNode start
          && entry.getKeyNode() instanceof ScalarNode rest) {
        if (!start.getValue().matches("\\w+ ?\\([^()]*")) {
          throw new ConfigurationException(
              "%s:%d: inside { } a comma ends the value of %s: put [ ] around a list, quotes around a value that has a comma, and a colon and a space after each key"
                  .formatted(
                      file, YamlFile.line(rest.getStartMark()), Spelling.key(key.getValue())));
        }
        String joined = start.getValue() + ", " + rest.getValue();
        entries.set(
            entries.size() - 1,
            new NodeTuple(key, new ScalarNode(Tag.STR, joined, ScalarStyle.PLAIN)));
      } else {
        entries.add(entry);
      }
    }
    return entries;
  }

  private static boolean lacksColon(NodeTuple entry) {
    Optional<Mark> value = entry.getValueNode().getStartMark();
    return entry.getValueNode().getTag().equals(Tag.NULL)
        && value.isPresent()
        && !followsColon(value.get());
  }

  private static boolean followsColon(Mark mark) {
    int before = mark.getPointer() - 1;
    while (before > 0 && Character.isWhitespace(mark.getBuffer()[before])) {
      before--;
    }
    return before >= 0 && mark.getBuffer()[before] == ':';
  }
}
