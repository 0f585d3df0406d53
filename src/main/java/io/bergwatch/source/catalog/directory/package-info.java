/**
 * Tables that no catalog knows: found by walking folders, with the current file worked out from
 * theirs.
 */
package io.bergwatch.source.catalog.directory;
