package io.bergwatch.pipeline.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bergwatch.support.secret.Secrets;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs messages with one Standard Webhooks key. */
final class Signature {
  private static final String ALGORITHM = "HmacSHA256";
  private static final String PREFIX = "whsec_";

  private final SecretKeySpec key;

  Signature(String secret) {
    String encoded = secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : secret;
    try {
      key = new SecretKeySpec(Base64.getDecoder().decode(encoded), ALGORITHM);
    } catch (IllegalArgumentException e) {
      // Its message quotes a character of the key.
      throw new IllegalArgumentException(
          "write it as whsec_ and a key in base64, such as 'openssl rand -base64 32' prints");
    }
    Secrets.register(encoded);
  }

  String sign(Message message, Instant now) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(key);
      String signed = message.id() + "." + now.getEpochSecond() + "." + message.body();
      return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
    }
  }
}
