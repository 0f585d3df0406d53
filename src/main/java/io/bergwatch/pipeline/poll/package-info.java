/** Finds a replica's tables, polls them on time within each catalog's limits, and reports. */
package io.bergwatch.pipeline.poll;
