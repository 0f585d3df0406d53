/** Learns when a table gets data, and so when it is late. Times here are in epoch seconds. */
package io.bergwatch.signal.freshness.rhythm;
