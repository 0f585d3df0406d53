/** Reads a Delta log: its head, its last data change, and the commits not yet converted. */
package io.bergwatch.source.delta;
