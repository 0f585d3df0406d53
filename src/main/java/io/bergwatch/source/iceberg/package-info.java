/** Reads Iceberg metadata: its clocks, and its history since a cursor. */
package io.bergwatch.source.iceberg;
