/** Tables without a catalog: searches folders for tables and their current metadata files. */
package io.bergwatch.source.catalog.directory;
