/** Reads a table from its cursor to the present, and merges its Iceberg and Delta history. */
package io.bergwatch.source.history;
