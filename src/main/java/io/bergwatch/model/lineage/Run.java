package io.bergwatch.model.lineage;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one run of a job, from one OpenLineage event or from several.
 *
 * @param at the time of its failure, or else of its latest event
 * @param error why it failed, if it did and says so
 */
public record Run(
    String id,
    String job,
    State state,
    Instant at,
    @Nullable String error,
    List<Dataset> inputs,
    List<Output> outputs) {
  /** A later state wins. Spark reports COMPLETE after FAIL, and the failure must stick. */
  public enum State {
    RUNNING,
    COMPLETED,
    FAILED
  }

  /**
   * A dataset that the run writes.
   *
   * @param columnsRead the columns that it is computed from, by the id of each input; empty without
   *     column lineage
   */
  public record Output(Dataset dataset, Map<String, List<String>> columnsRead) {}

  /** The limit for inputs, and for outputs. */
  public static final int MAX_DATASETS = 1_000;

  /** The limit for inputs times outputs. */
  public static final int MAX_EDGES = 10_000;

  /** With another event of the same run. Their order makes no difference. */
  public Run with(Run other) {
    Run later =
        Collections.max(
            List.of(this, other),
            comparing(Run::state).thenComparing(each -> each.error != null).thenComparing(Run::at));
    return new Run(
        id,
        later.job,
        later.state,
        later.at,
        later.error,
        union(inputs, other.inputs, Dataset::id, comparingInt(dataset -> dataset.names().size())),
        union(
            outputs,
            other.outputs,
            output -> output.dataset().id(),
            comparingInt(output -> output.columnsRead().size())));
  }

  /** Of two items with one id, the more detailed stays. */
  private static <T> List<T> union(
      List<T> some, List<T> others, Function<T, String> id, Comparator<T> detail) {
    Map<String, T> byId = new TreeMap<>();
    Stream.concat(some.stream(), others.stream())
        .forEach(item -> byId.merge(id.apply(item), item, BinaryOperator.maxBy(detail)));
    return List.copyOf(byId.values());
  }

  public boolean isWithinLimits() {
    return inputs.size() <= MAX_DATASETS
        && outputs.size() <= MAX_DATASETS
        && inputs.size() * outputs.size() <= MAX_EDGES;
  }

  /**
   * The part of the run that writes one output. Among several, column lineage tells which inputs
   * are whose.
   */
  public Run writing(Output output) {
    boolean all = outputs.size() == 1 || output.columnsRead().isEmpty();
    List<Dataset> own =
        inputs.stream()
            .filter(input -> !input.id().equals(output.dataset().id()))
            .filter(input -> all || output.columnsRead().containsKey(input.id()))
            .toList();
    return new Run(id, job, state, at, error, own, List.of(output));
  }
}
