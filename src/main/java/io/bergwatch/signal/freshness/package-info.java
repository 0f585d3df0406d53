/** Freshness: whether a table changed in time. */
package io.bergwatch.signal.freshness;
