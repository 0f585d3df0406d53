/** Reads Iceberg metadata: the last commit and data change, and the history since a cursor. */
package io.bergwatch.source.iceberg;
