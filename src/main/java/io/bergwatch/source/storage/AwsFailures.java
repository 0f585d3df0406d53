package io.bergwatch.source.storage;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Reads the AWS SDK's exceptions, whose HTTP status alone misleads: Glue says 400 to everything.
 */
public final class AwsFailures {
  private static final Pattern BAD_CREDENTIALS =
      Pattern.compile(
          "(InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|TokenRefreshRequired"
              + "|InvalidClientTokenId|UnrecognizedClient|InvalidSignature|IncompleteSignature"
              + "|MissingAuthenticationToken|RequestTimeTooSkewed|AuthFailure)(Exception)?");

  private AwsFailures() {}

  /** The parameters are those of {@link Failures#refusal}. */
  public static ReadException of(SdkException failure, String action, String permission) {
    if (failure instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null) {
      AwsErrorDetails details = refusal.awsErrorDetails();
      String code = requireNonNullElse(details.errorCode(), "");
      String words = details.errorMessage() == null ? "" : ": " + details.errorMessage();
      return Failures.refusal(
          reasonOf(refusal, code),
          action,
          ("HTTP " + refusal.statusCode() + " " + code).strip() + words,
          permission,
          details.sdkHttpResponse().firstMatchingHeader("Retry-After").orElse(null));
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {

      String kind = cause.getClass().getSimpleName();
      if (kind.equals("JsonParseException") || kind.matches("XMLStream.*|Wstx.*")) {
        return Failures.badResponse(action, "the answer is not AWS's protocol");
      }
    }
    return Failures.noAnswer(action, failure);
  }

  /** The code of a refusal, such as {@code NoSuchKey}; empty when the server gave none. */
  public static String code(SdkException failure) {
    return failure instanceof AwsServiceException refusal && refusal.awsErrorDetails() != null
        ? requireNonNullElse(refusal.awsErrorDetails().errorCode(), "")
        : "";
  }

  private static Reason reasonOf(AwsServiceException refusal, String code) {
    if (refusal.isThrottlingException()) {
      return Reason.THROTTLED;
    }
    if (BAD_CREDENTIALS.matcher(code).matches()) {
      return Reason.UNAUTHENTICATED;
    }
    return switch (code) {
      case "AccessDeniedException", "GlueEncryptionException" -> Reason.DENIED;
      case "EntityNotFoundException" -> Reason.NOT_FOUND;
      case "OperationTimeoutException" -> Reason.TIMEOUT;
      case "InternalServiceException" -> Reason.SERVER_ERROR;
      case "" ->
          refusal.statusCode() == 404
              ? Reason.BAD_RESPONSE
              : Failures.reasonOf(refusal.statusCode());
      default -> Failures.reasonOf(refusal.statusCode());
    };
  }

  /** Credentials that could not be had concern every table, even when STS calls it a denial. */
  static ReadException ofSignIn(SdkException failure, boolean assumingRole) {
    if (!assumingRole) {
      return new ReadException(
          Reason.UNAUTHENTICATED,
          "No AWS credentials were found. Set client.access-key-id and client.secret-access-key,"
              + " or give the process a profile or a role.");
    }
    ReadException refusal = of(failure, "assume the AWS role", "sts:AssumeRole on it");
    return refusal.problem().code().shared()
        ? refusal
        : new ReadException(Reason.UNAUTHENTICATED, refusal.problem().message());
  }
}
