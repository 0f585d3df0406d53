/** Unity Catalog's own table API, which knows both sides of a UniForm table. */
package io.bergwatch.source.catalog.unity;
