package io.bergwatch.support.text;

import org.apache.commons.codec.digest.DigestUtils;

/** A short fingerprint that is the same in every process and release. */
public final class Digest {
  /** The first 80 bits of the text's SHA-256, in hex. */
  public static String of(String text) {
    return DigestUtils.sha256Hex(text).substring(0, 20);
  }
}
