package io.bergwatch.source.iceberg;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a metadata file.
 *
 * @param prefixed whether it is in the style {@code v10}, rather than {@code 00010-<uuid>}
 * @param number negative when it has none
 */
public record MetadataFileName(String text, boolean prefixed, long number) {
  private static final Pattern NAME = Pattern.compile("[^.].*\\.metadata\\.json(\\.gz|\\.zstd)?");
  private static final Pattern NUMBERED = Pattern.compile("(v?)([0-9]{1,19})[-.]");
  private static final Pattern BARE_UUID =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}\\.");

  /** Empty for any other kind of file. */
  public static Optional<MetadataFileName> parse(String text) {
    if (!NAME.matcher(text).matches()) {
      return Optional.empty();
    }
    Matcher numbered = NUMBERED.matcher(text);
    return Optional.of(
        numbered.lookingAt() && !BARE_UUID.matcher(text).lookingAt()
            ? new MetadataFileName(
                text, !numbered.group(1).isEmpty(), Long.parseUnsignedLong(numbered.group(2)))
            : new MetadataFileName(text, false, -1));
  }

  /** Hadoop tables write a commit under such a name, and rename it if the commit succeeds. */
  public boolean isBareUuid() {
    return number < 0 && BARE_UUID.matcher(text).lookingAt();
  }

  /** The number of commits from that file to this one, if the names show it. */
  OptionalLong commitsSince(MetadataFileName earlier) {
    return earlier.number >= 0 && number > earlier.number && prefixed == earlier.prefixed
        ? OptionalLong.of(number - earlier.number)
        : OptionalLong.empty();
  }
}
