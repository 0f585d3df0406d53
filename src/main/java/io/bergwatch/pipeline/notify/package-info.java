/** Delivers incidents to receivers: at least once, in order, and each receiver independently. */
package io.bergwatch.pipeline.notify;
