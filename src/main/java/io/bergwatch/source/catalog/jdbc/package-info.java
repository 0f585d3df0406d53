/** The SQL catalog of Iceberg and PyIceberg, on PostgreSQL or SQLite. */
package io.bergwatch.source.catalog.jdbc;
