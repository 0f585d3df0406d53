/** Keeps credentials out of everything that leaves the process. */
package io.bergwatch.support.secret;
