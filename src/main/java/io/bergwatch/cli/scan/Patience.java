package io.bergwatch.cli.scan;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.RateLimiter;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tries again after a passing fault, and gives up on a catalog that has stopped answering. */
public final class Patience {
  private static final int ATTEMPTS_WHEN_THROTTLED = 6;
  private static final int ATTEMPTS_AFTER_SERVER_ERROR = 2;

  /** Thousands of tables must not each wait out a timeout. */
  private static final int MOST_FAILURES_IN_A_ROW = 25;

  private final RateLimiter pacer;
  private final AtomicInteger failuresInARow = new AtomicInteger();
  private volatile @Nullable Problem outage;

  public Patience(RateLimiter pacer) {
    this.pacer = pacer;
  }

  /** The answer, or the last failure. */
  public <T> T attempt(Supplier<T> request) {
    Problem known = outage;
    if (known != null) {
      throw new ReadException(
          known.code(),
          "Not tried, since "
              + MOST_FAILURES_IN_A_ROW
              + " tables in a row had failed. The last: "
              + known.message());
    }
    for (int attempts = 1; ; attempts++) {
      try {
        T answer = request.get();
        failuresInARow.set(0);
        return answer;
      } catch (ReadException e) {
        if (attempts >= attemptsFor(e.problem().code())) {
          note(e.problem());
          throw e;
        }
        if (e.problem().code() == Reason.THROTTLED) {
          pacer.throttled(e.retryAfter());
        }
      }
    }
  }

  private static int attemptsFor(Reason reason) {
    if (reason == Reason.THROTTLED) {
      return ATTEMPTS_WHEN_THROTTLED;
    }
    return reason == Reason.SERVER_ERROR ? ATTEMPTS_AFTER_SERVER_ERROR : 1;
  }

  private void note(Problem problem) {
    if (!problem.code().shared()) {
      failuresInARow.set(0);
    } else if (failuresInARow.incrementAndGet() >= MOST_FAILURES_IN_A_ROW) {
      outage = problem;
    }
  }
}
