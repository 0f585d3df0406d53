/** Finds a replica's tables, polls them on time within each catalog's limits, and sends events. */
package io.bergwatch.pipeline.poll;
