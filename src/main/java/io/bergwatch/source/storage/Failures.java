package io.bergwatch.source.storage;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.Problem;
import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.support.RetryAfter;
import io.bergwatch.support.secret.Secrets;
import io.bergwatch.support.text.Text;
import java.io.InterruptedIOException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.time.Instant;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Builds the reason code and the message for a failed remote call. */
public final class Failures {
  private static final Duration MAX_RETRY_AFTER = Duration.ofMinutes(15);

  public static Reason reasonOf(int status) {
    return switch (status) {
      case 401, 407, 419 -> Reason.UNAUTHENTICATED;
      case 403 -> Reason.DENIED;
      case 404 -> Reason.NOT_FOUND;
      case 408, 504 -> Reason.TIMEOUT;
      case 429, 503 -> Reason.THROTTLED;
      default -> status >= 500 ? Reason.SERVER_ERROR : Reason.BAD_RESPONSE;
    };
  }

  /**
   * An error response.
   *
   * @param action what was tried, to follow "Cannot"
   * @param answer the server's message
   * @param permission what the action needs, to follow "Grant"
   * @param retryAfter the {@code Retry-After} header
   */
  public static ReadException errorResponse(
      Reason reason, String action, String answer, String permission, @Nullable String retryAfter) {
    String remedy =
        switch (reason) {
          case UNAUTHENTICATED -> "Check that the credentials are right and have not expired.";
          case DENIED -> "Grant " + permission + ".";
          case THROTTLED -> "If this continues, lower requests-per-second or poll less often.";
          case NOT_FOUND -> "Check the name and the address.";
          case UNSUPPORTED -> "Check whether other engines can read it, or exclude it.";
          case BAD_RESPONSE -> "Check the address, and any proxy in between.";
          default -> "Check the server's health and its log.";
        };
    Duration wait = RetryAfter.parse(retryAfter, Instant.now(), MAX_RETRY_AFTER);
    return new ReadException(new Problem(reason, message(action, answer, remedy)), wait);
  }

  /** A call that got no response, or an incomplete one. */
  public static ReadException noResponse(String action, Throwable failure) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ReadException known) {
        return known;
      }
      if (cause instanceof InterruptedIOException
          || cause.getClass().getSimpleName().contains("Timeout")) {
        return of(
            Reason.TIMEOUT, action, "no answer in time", "Check the server, or raise timeout.");
      }
      if (cause instanceof SSLException) {
        return of(
            Reason.UNREACHABLE,
            action,
            "TLS failed: " + cause.getMessage(),
            "Check that the port speaks TLS and that the JVM trusts its certificate.");
      }
      if (cause instanceof UnknownHostException) {
        return of(
            Reason.UNREACHABLE, action, "unknown host " + cause.getMessage(), "Check the address.");
      }
      root = cause;
    }
    return of(
        Reason.UNREACHABLE,
        action,
        requireNonNullElse(root.getMessage(), "the connection was closed"),
        "Check the address, and that the server is up.");
  }

  /** The server answered, but not in the expected protocol. */
  public static ReadException badResponse(String action, String cause) {
    return errorResponse(Reason.BAD_RESPONSE, action, cause, "", null);
  }

  public static ReadException of(Reason reason, String action, String cause, String remedy) {
    return new ReadException(reason, message(action, cause, remedy));
  }

  public static ReadException notFound(String location) {
    return new ReadException(Reason.NOT_FOUND, location + " does not exist.");
  }

  /** "Cannot action: cause. Remedy.", always on one line. */
  private static String message(String action, String cause, String remedy) {
    // Mask before shortening: half of a secret would no longer be recognised.
    String line = Secrets.redact(cause).strip().replaceAll("\\s+", " ");
    return "Cannot %s: %s. %s"
        .formatted(action, Text.clip(line, 400).replaceFirst("\\.$", ""), remedy);
  }
}
