package io.bergwatch.source;

import io.bergwatch.model.table.Observation;
import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What one poll of one table came to. */
public sealed interface PollResult {
  PollResult UNCHANGED = new Read(null);

  /** With no observation, the table is as its status says. */
  record Read(@Nullable Observation observation) implements PollResult {}

  record Missing() implements PollResult {}

  record Failed(Problem problem, Duration retryAfter) implements PollResult {
    public static Failed of(Throwable failure) {
      return new Failed(
          Problem.of(failure),
          failure instanceof ReadException read ? read.retryAfter() : Duration.ZERO);
    }
  }
}
