/** Reads a table from its cursor to the present, joining the Iceberg and the Delta side. */
package io.bergwatch.source.history;
