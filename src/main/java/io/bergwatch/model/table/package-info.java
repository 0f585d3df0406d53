/** The vocabulary of every other package: names, schemas, and what a read of a table yields. */
package io.bergwatch.model.table;
