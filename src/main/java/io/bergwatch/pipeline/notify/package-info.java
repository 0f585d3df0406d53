/** Delivers incidents to receivers: at least once, in order, and each receiver at its own pace. */
package io.bergwatch.pipeline.notify;
