/** Read-only access to files, by scheme. */
package io.bergwatch.source.storage;
