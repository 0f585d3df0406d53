package io.bergwatch.web;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.binary.Base64;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/**
 * The API token and its browser sessions. A session is an expiry time and a random id, signed with
 * the token, so every replica accepts it, and changing the token ends all sessions.
 */
final class Token {
  static final Duration SESSION_LENGTH = Duration.ofHours(12);

  private static final Pattern SESSION = Pattern.compile("((\\d{1,12})(?:-\\w{1,32})?)\\.[\\w-]+");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final String secret;

  Token(String secret) {
    this.secret = secret;
  }

  boolean matches(String candidate) {
    return constantTimeEquals(secret, candidate);
  }

  String openSession(Instant now) {
    return signed(
        now.plus(SESSION_LENGTH).getEpochSecond() + "-" + Long.toHexString(RANDOM.nextLong()));
  }

  boolean isValidSession(String session, Instant now) {
    Matcher parts = SESSION.matcher(session);
    if (!parts.matches()) {
      return false;
    }
    return Long.parseLong(parts.group(2)) > now.getEpochSecond()
        && constantTimeEquals(signed(parts.group(1)), session);
  }

  private String signed(String endAndId) {
    return endAndId + "." + Base64.encodeBase64URLSafeString(sign("session until " + endAndId));
  }

  /** Compares digests, so that timing reveals neither a common prefix nor the length. */
  private boolean constantTimeEquals(String expected, String candidate) {
    return MessageDigest.isEqual(sign(expected), sign(candidate));
  }

  private byte[] sign(String text) {
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret).hmac(text);
  }
}
