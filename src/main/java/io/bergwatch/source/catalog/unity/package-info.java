/** Unity Catalog's own table API, which has the Delta and Iceberg state of a UniForm table. */
package io.bergwatch.source.catalog.unity;
