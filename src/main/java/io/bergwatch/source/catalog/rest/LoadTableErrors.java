package io.bergwatch.source.catalog.rest;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.Lookup;
import io.bergwatch.source.catalog.http.ApiResponse;
import java.util.Set;
import java.util.regex.Pattern;

/** What each catalog means by an error in answer to loading a table. */
final class LoadTableErrors {
  private static final Pattern NO_SUCH_TABLE =
      Pattern.compile(
          "(?i)no_?such_?(table|namespace)|(table|namespace|entity)_?not_?found|(table|schema)_does_not_exist");

  /** Open-source Unity gives every error the type {@code BaseException}. */
  private static final Pattern UNITY_NO_SUCH_TABLE =
      Pattern.compile("BaseException: (Table|Schema) not found");

  /** Glue's 404 for a Hive table, and Databricks' 400 for a Delta table without UniForm. */
  private static final Pattern OTHER_FORMAT =
      Pattern.compile("(?i)NoSuchIcebergTable|not an Iceberg (compatible )?table");

  private static final Pattern MISSING_FILE =
      Pattern.compile("(?i)not.?found|no.?such.?(key|file)|does not exist");
  private static final Set<Integer> ABOUT_THE_REQUEST = Set.of(400, 404, 409, 412, 422);

  /** Throws a {@link ReadException} unless the error says that there is no such Iceberg table. */
  static Lookup lookupOf(ApiResponse response) {
    String error = response.errorType() + ": " + response.errorMessage();
    boolean aboutTheTable = response.isRejectedWith(ABOUT_THE_REQUEST);
    if (aboutTheTable && OTHER_FORMAT.matcher(error).find()) {
      return Lookup.OTHER_FORMAT;
    }
    if (!aboutTheTable || response.errorType().isEmpty()) {
      throw response.failure();
    }
    if (response.status() != 404) {
      // This is no fault of the server, or a few broken tables would count as an outage. Nessie
      // answers 400 when a table's metadata file is missing.
      throw response.failure(
          MISSING_FILE.matcher(error).find() ? Reason.NOT_FOUND : Reason.UNSUPPORTED);
    }
    if (NO_SUCH_TABLE.matcher(response.errorType()).find()
        || UNITY_NO_SUCH_TABLE.matcher(error).lookingAt()) {
      return Lookup.MISSING;
    }
    // Any other 404 comes from a proxy, a wrong prefix or a lost file.
    throw response.failure();
  }
}
