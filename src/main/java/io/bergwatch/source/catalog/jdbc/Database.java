package io.bergwatch.source.catalog.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.bergwatch.model.table.ReadException;
import io.bergwatch.model.table.Reason;
import io.bergwatch.source.catalog.CatalogSettings;
import io.bergwatch.source.storage.Failures;
import java.net.URLDecoder;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.util.PropertyUtil;

/** Opens read-only connections to the catalog's database, and classifies its errors. */
public final class Database {
  private static final String POSTGRESQL = "jdbc:postgresql:";
  private static final String SQLITE = "jdbc:sqlite:";

  private final String url;
  private final Properties options = new Properties();

  public Database(CatalogSettings settings) {
    String uri = settings.required("uri", "jdbc:postgresql://host:5432/database");
    this.url = jdbcUrl(uri);
    Matcher user = Pattern.compile("^postgres[^/]*//([^/@]+)@").matcher(uri);
    if (user.find()) {
      options.put("user", URLDecoder.decode(user.group(1), UTF_8));
    }
    if (isFile()) {
      options.put("open_mode", "1"); // SQLITE_OPEN_READONLY, which also never creates the file
      options.put("busy_timeout", String.valueOf(settings.timeout().toMillis()));
      return;
    }
    String seconds = String.valueOf(settings.timeout().plusMillis(999).toSeconds());
    options.put("connectTimeout", seconds);
    options.put("socketTimeout", seconds);
    options.put("ApplicationName", "bergwatch");
    options.putAll(PropertyUtil.propertiesWithPrefix(settings.properties(), "jdbc."));
  }

  /** Also accepts SQLAlchemy URLs, which PyIceberg uses. */
  private static String jdbcUrl(String uri) {
    String url =
        uri.replaceFirst("^postgres(ql)?(\\+\\w+)?://([^/@]+@)?", POSTGRESQL + "//")
            .replaceFirst("^sqlite(\\+\\w+)?:///", SQLITE);
    if (!url.startsWith(POSTGRESQL) && !url.startsWith(SQLITE)) {
      throw new IllegalArgumentException(
          "uri names a database that is not supported: begin it with %s or %s"
              .formatted(POSTGRESQL, SQLITE));
    }
    return url;
  }

  /** The properties with which Iceberg's own JDBC catalog connects, to write. */
  public Map<String, String> forIcebergClient() {
    // Iceberg asks the DriverManager, which knows a driver once its class is loaded.
    var unused = driver();
    Map<String, String> properties = new HashMap<>(Map.of("uri", url));
    options.forEach((key, value) -> properties.put("jdbc." + key, value.toString()));
    properties.remove("jdbc.open_mode");
    return properties;
  }

  private Driver driver() {
    return isFile() ? new org.sqlite.JDBC() : new org.postgresql.Driver();
  }

  boolean isFile() {
    return url.startsWith(SQLITE);
  }

  Connection connect() {
    try {
      Connection connection = driver().connect(url, options);
      // Per transaction: behind a pooler, a session setting would make a writer read-only.
      connection.setAutoCommit(false);
      connection.setReadOnly(true);
      return connection;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  ReadException failure(SQLException failure) {
    String action = "read the catalog at " + url;
    String state = requireNonNullElse(failure.getSQLState(), "");
    String message = String.valueOf(failure.getMessage());
    if (state.equals("42P01") || message.contains("no such table")) {
      return Failures.of(
          Reason.NOT_FOUND,
          action,
          "it has no table iceberg_tables",
          "Check the database and schema in uri.");
    }
    if (message.contains("SQLITE_CANTOPEN") || message.startsWith("path to")) {
      return Failures.of(
          Reason.UNREACHABLE,
          action,
          "the file cannot be opened",
          "Check the path and its permissions.");
    }
    Reason reason = isFile() ? sqliteReason(message) : postgresqlReason(state, message);
    return reason == Reason.UNREACHABLE
        ? Failures.noResponse(action, failure)
        : Failures.errorResponse(reason, action, message, "SELECT on iceberg_tables", null);
  }

  private static Reason sqliteReason(String message) {
    if (message.contains("SQLITE_BUSY")) {
      return Reason.TIMEOUT;
    }
    return message.contains("SQLITE_NOTADB") ? Reason.BAD_RESPONSE : Reason.SERVER_ERROR;
  }

  private static Reason postgresqlReason(String state, String message) {
    return switch (state) {
      case "28000", "28P01" -> Reason.UNAUTHENTICATED;
      case "08004" -> message.contains("password") ? Reason.UNAUTHENTICATED : Reason.UNREACHABLE;
      case "42501" -> Reason.DENIED;
      case "3D000" -> Reason.NOT_FOUND;
      case "53300" -> Reason.THROTTLED;
      case "57014" -> Reason.TIMEOUT;
      default -> state.matches("(08|57P).*") ? Reason.UNREACHABLE : Reason.SERVER_ERROR;
    };
  }
}
