/** What Hive, Glue and Unity Catalog share: they hold tables of every format, Delta among them. */
package io.bergwatch.source.catalog.metastore;
