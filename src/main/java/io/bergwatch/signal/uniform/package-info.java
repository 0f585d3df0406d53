/** UniForm lag: how far a Delta table's Iceberg metadata is behind its log. */
package io.bergwatch.signal.uniform;
