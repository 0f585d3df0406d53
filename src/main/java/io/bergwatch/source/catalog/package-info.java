/** Listing tables and finding their current metadata. Each catalog type has a sub-package. */
package io.bergwatch.source.catalog;
