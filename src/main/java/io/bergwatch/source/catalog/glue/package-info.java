/** The AWS Glue Data Catalog. */
package io.bergwatch.source.catalog.glue;
