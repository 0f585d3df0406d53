package io.bergwatch.model.table;

import java.time.Duration;

/** The one exception that stores, catalogs and readers throw. Its message holds no secret. */
public final class ReadException extends RuntimeException {
  private final Problem problem;
  private final Duration retryAfter;

  public ReadException(Reason code, String message) {
    this(new Problem(code, message), Duration.ZERO);
  }

  /** With the pause that a throttling server asked for. */
  public ReadException(Problem problem, Duration retryAfter) {
    super(problem.message());
    this.problem = problem;
    this.retryAfter = retryAfter;
  }

  public Problem problem() {
    return problem;
  }

  /** Zero when the server named no pause. */
  public Duration retryAfter() {
    return retryAfter;
  }
}
