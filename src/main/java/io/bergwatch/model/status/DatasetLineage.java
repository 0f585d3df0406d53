package io.bergwatch.model.status;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.bergwatch.model.lineage.Dataset;
import io.bergwatch.model.lineage.Run;
import io.bergwatch.support.Lists;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the runs that write a dataset have reported.
 *
 * @param seenAt when the last of them was received
 * @param lastSuccess of a run that read something. Spark also reports runs that only return a
 *     result.
 */
@JsonTypeName("dataset_lineage")
public record DatasetLineage(
    Dataset dataset,
    Instant seenAt,
    List<Input> inputs,
    @Nullable RunEnd lastFailure,
    @Nullable RunEnd lastSuccess)
    implements Status {
  /** {@code columns} are those that were read; empty without column lineage. */
  public record Input(Dataset dataset, Instant seenAt, List<String> columns) {}

  public record RunEnd(String runId, String job, Instant at, @Nullable String error) {}

  /** An input that a week of later runs has not read was removed from the job. */
  private static final Duration MAX_DISUSE = Duration.ofDays(8);

  /** After a run with this dataset as its one output. */
  public static DatasetLineage after(@Nullable DatasetLineage before, Run run, Instant now) {
    Run.Output output = run.outputs().get(0);
    Map<String, Input> inputs = new LinkedHashMap<>();
    Stream.ofNullable(before)
        .flatMap(known -> known.inputs.stream())
        .forEach(input -> inputs.put(input.dataset().id(), input));
    for (Dataset read : run.inputs()) {
      Input earlier = inputs.remove(read.id());
      List<String> columns =
          output
              .columnsRead()
              .getOrDefault(read.id(), earlier == null ? List.of() : earlier.columns());
      inputs.put(read.id(), new Input(read, now, columns));
    }
    if (!run.inputs().isEmpty()) {
      inputs.values().removeIf(input -> input.seenAt().plus(MAX_DISUSE).isBefore(now));
    }
    RunEnd end = new RunEnd(run.id(), run.job(), run.at(), run.error());
    boolean succeeded = run.state() == Run.State.COMPLETED && !run.inputs().isEmpty();
    return new DatasetLineage(
        output.dataset(),
        now,
        Lists.last(List.copyOf(inputs.values()), Run.MAX_DATASETS),
        later(
            before == null ? null : before.lastFailure,
            run.state() == Run.State.FAILED ? end : null),
        later(before == null ? null : before.lastSuccess, succeeded ? end : null));
  }

  private static @Nullable RunEnd later(@Nullable RunEnd known, @Nullable RunEnd reported) {
    return reported == null
            || (known != null
                && known.at().isAfter(reported.at())
                && !known.runId().equals(reported.runId()))
        ? known
        : reported;
  }

  /** The last failure, unless another run has succeeded since. */
  public Optional<RunEnd> standingFailure() {
    return Optional.ofNullable(lastFailure)
        .filter(
            failure ->
                lastSuccess == null
                    || lastSuccess.runId().equals(failure.runId())
                    || lastSuccess.at().isBefore(failure.at()));
  }
}
