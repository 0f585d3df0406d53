/** Volume: whether a table lost many of its rows, or got far more or far fewer than usual. */
package io.bergwatch.signal.volume;
