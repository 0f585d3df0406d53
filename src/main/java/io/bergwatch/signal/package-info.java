/** The ways in which a table can be unhealthy. Each signal has a sub-package. */
package io.bergwatch.signal;
