package io.bergwatch.query.lineage;

import io.bergwatch.model.lineage.DeclaredLineage;
import io.bergwatch.query.ReadModel;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The service's lineage graph, which is built again when a table, an edge or the configuration has
 * changed.
 */
public final class Lineage {
  private record Version(DeclaredLineage declared, long learned, long tables, Instant hour) {}

  private final ReadModel model;
  private @Nullable Version built;
  private volatile LineageGraph graph = LineageGraph.empty();
  private volatile boolean declares;
  private TableMatcher matcher = graph.matcher();
  private long matcherVersion;

  public Lineage(ReadModel model) {
    this.model = model;
  }

  /** As of the last {@link #refresh}. */
  public LineageGraph graph() {
    return graph;
  }

  /** For the tables as they are now. */
  public synchronized TableMatcher matcher() {
    if (matcherVersion != model.tablesVersion()) {
      matcherVersion = model.tablesVersion();
      matcher = new TableMatcher(model.tables().stream().map(TableMatcher.Known::of));
    }
    return matcher;
  }

  /** Whether any lineage is declared or has been learned. */
  public boolean isInUse() {
    return declares || !model.learnedLineage().all().isEmpty();
  }

  /** Must be called before the first poll, so that the poll knows of declared lineage. */
  public void configure(DeclaredLineage declared) {
    declares = !declared.isEmpty();
  }

  /** Returns whether the graph was replaced. Edges lapse by the hour. */
  public synchronized boolean refresh(DeclaredLineage declared, Instant now) {
    configure(declared);
    Version wanted =
        new Version(
            declared,
            model.learnedLineage().version(),
            isInUse() ? model.tablesVersion() : -1,
            now.truncatedTo(ChronoUnit.HOURS));
    if (wanted.equals(built)) {
      return false;
    }
    built = wanted;
    graph =
        isInUse()
            ? new LineageGraph(matcher(), declared, model.learnedLineage().all(), now)
            : LineageGraph.empty();
    return true;
  }
}
