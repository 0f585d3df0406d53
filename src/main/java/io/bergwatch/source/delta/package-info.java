/** Reads a Delta log: its head, its clocks, and what Iceberg readers still lack. */
package io.bergwatch.source.delta;
