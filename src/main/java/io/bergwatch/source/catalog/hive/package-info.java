/** The Hive Metastore, over Thrift and without Hadoop. */
package io.bergwatch.source.catalog.hive;
