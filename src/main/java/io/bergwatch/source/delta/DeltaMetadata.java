package io.bergwatch.source.delta;

import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * A {@code metaData} action, without the text of its schema.
 *
 * @param version a version at which it is known to apply
 * @param file where in the log it was found
 * @param schemaDigest null if no action was found; the other values are then assumed
 */
record DeltaMetadata(
    long version,
    @Nullable String file,
    @Nullable String tableId,
    boolean uniformEnabled,
    @Nullable String schemaDigest) {

  static boolean enablesUniform(String property, @Nullable String value) {
    return property.equalsIgnoreCase("delta.universalFormat.enabledFormats")
        && Strings.CI.contains(value, "iceberg");
  }
}
