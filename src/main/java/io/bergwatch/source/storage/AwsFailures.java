package io.bergwatch.source.storage;

import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.exception.SdkException;

/** Classifies AWS SDK exceptions by error code, because Glue answers 400 to every error. */
public final class AwsFailures {
  private static final Pattern BAD_CREDENTIALS =
      Pattern.compile(
          "(InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|TokenRefreshRequired"
              + "|InvalidClientTokenId|UnrecognizedClient|InvalidSignature|IncompleteSignature"
              + "|MissingAuthenticationToken|RequestTimeTooSkewed|AuthFailure)(Exception)?");

  private static final Pattern PROFILE_FAILURE =
      Pattern.compile(
          "(?s).*ProfileCredentialsProvider\\(.*?\\): (.*?)(: ProfileFile\\(|, ContainerCredentialsProvider)");

  /** The parameters are those of {@link Failures#errorResponse}. */
  public static ReadException of(SdkException failure, String action, String permission) {
    if (failure instanceof AwsServiceException error && error.awsErrorDetails() != null) {
      AwsErrorDetails details = error.awsErrorDetails();
      String code = code(failure);
      String message = details.errorMessage() == null ? "" : ": " + details.errorMessage();
      return Failures.errorResponse(
          reasonOf(error, code),
          action,
          ("HTTP " + error.statusCode() + " " + code).strip() + message,
          permission,
          details.sdkHttpResponse().firstMatchingHeader("Retry-After").orElse(null));
    }
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      String kind = cause.getClass().getSimpleName();
      if (kind.equals("JsonParseException") || kind.matches("XMLStream.*|Wstx.*")) {
        return Failures.badResponse(action, "the answer is not from an AWS service");
      }
    }
    return Failures.noResponse(action, failure);
  }

  /** The error code, such as {@code NoSuchKey}; empty if the server gave none. */
  public static String code(SdkException failure) {
    return failure instanceof AwsServiceException error && error.awsErrorDetails() != null
        ? requireNonNullElse(error.awsErrorDetails().errorCode(), "")
        : "";
  }

  private static Reason reasonOf(AwsServiceException error, String code) {
    if (error.isThrottlingException()) {
      return Reason.THROTTLED;
    }
    if (BAD_CREDENTIALS.matcher(code).matches()) {
      return Reason.UNAUTHENTICATED;
    }
    return switch (code) {
      case "AccessDeniedException", "GlueEncryptionException" -> Reason.DENIED;
      case "EntityNotFoundException" -> Reason.NOT_FOUND;
      case "OperationTimeoutException" -> Reason.TIMEOUT;
      case "InternalServiceException",
          "FederationSourceException",
          "FederationSourceRetryableException" ->
          Reason.SERVER_ERROR;
      case "" ->
          error.statusCode() == 404 ? Reason.BAD_RESPONSE : Failures.reasonOf(error.statusCode());
      default -> Failures.reasonOf(error.statusCode());
    };
  }

  /** A failure to get credentials affects every table, even when STS reports it as denied. */
  static ReadException ofAuthentication(SdkException failure, boolean assumingRole) {
    if (!assumingRole) {
      // The SDK's message has a reason for each provider, and a profile's is the one that helps.
      Matcher profile = PROFILE_FAILURE.matcher(String.valueOf(failure.getMessage()));
      return Failures.of(
          Reason.UNAUTHENTICATED,
          "get AWS credentials",
          profile.find() ? profile.group(1) : String.valueOf(failure.getMessage()),
          "Set client.access-key-id and client.secret-access-key, or give the process a profile or a role.");
    }
    ReadException error = of(failure, "assume the AWS role", "sts:AssumeRole on it");
    return error.problem().code().shared()
        ? error
        : new ReadException(Reason.UNAUTHENTICATED, error.problem().message());
  }
}
