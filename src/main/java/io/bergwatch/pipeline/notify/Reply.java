package io.bergwatch.pipeline.notify;

import java.time.Duration;

/** How one attempt ended. A reason holds no secret. */
sealed interface Reply {

  record Accepted() implements Reply {}

  /** Every reply but {@link Accepted}. */
  sealed interface Rejection extends Reply {
    String reason();
  }

  /** The message itself is at fault, so sending it again would only block those behind it. */
  record Refused(String reason) implements Rejection {}

  /** The receiver, or the network, is at fault. The receiver may have said how long to wait. */
  record Failed(String reason, Duration retryAfter) implements Rejection {}

  /** The receiver asked never to be called again. */
  record Gone(String reason) implements Rejection {}
}
